// Makes every stream arrive in pieces of 1 to 7 bytes, which also split characters. Seeded.
const realFetch = window.fetch;
let seed = 1;
window.splitReads = 0;

function transform(bytes, controller) {
  for (let start = 0; start < bytes.length; window.splitReads++) {
    seed = (seed * 48271) % 2147483647;
    controller.enqueue(bytes.slice(start, (start += 1 + (seed % 7))));
  }
}

window.fetch = async (request) => {
  const response = await realFetch(request);
  if (response.headers.get("Content-Type") !== "text/event-stream") return response;
  return new Response(response.body.pipeThrough(new TransformStream({ transform })), response);
};
