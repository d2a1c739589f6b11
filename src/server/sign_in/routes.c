#include "server/routes.h"

#include "server/sign_in/accounts.h"
#include "server/sign_in/codes.h"
#include "server/sign_in/passes.h"
#include "server/sign_in/provider.h"
#include "server/sign_in/visits.h"

extern const char embedded_sign_in_openapi[];

static void
serve_if(const void *part, Request *request, void (*serve)(Request *request))
{
    if (part != NULL)
        serve(request);
    else
        respond_problem(request, HTTP_NOT_FOUND, "not_found",
                        "/api/v1/auth/methods lists the ways that it has.",
                        "this server does not have that way to sign in");
}

static void
send_code(Request *request)
{
    serve_if(request->server->accounts->mailer, request, codes_serve_send);
}

static void
sign_in(Request *request)
{
    serve_if(request->server->accounts->mailer, request, codes_serve_sign_in);
}

static void
leave_for_provider(Request *request)
{
    serve_if(request->server->accounts->provider, request, visits_serve_login);
}

static void
return_from_provider(Request *request)
{
    serve_if(request->server->accounts->provider, request, visits_serve_callback);
}

static void
refresh(Request *request)
{
    serve_if(request->server->accounts->passes, request, passes_serve_refresh);
}

static void
sign_out(Request *request)
{
    serve_if(request->server->accounts->passes, request, passes_serve_sign_out);
}

static void
get_methods(Request *request)
{
    const Accounts *accounts = request->server->accounts;
    const gboolean is_off = config_is(request->server->config, SETTING_NO_SIGN_IN, "true");
    const char *alone = is_off ? "none" : "token";

    respond_json(request, HTTP_OK,
                 json_pack("{ss sb ss?}", "mode", accounts->passes ? "team" : alone, "mail",
                           accounts->mailer != NULL, "provider",
                           accounts->provider ? provider_name(accounts->provider) : NULL));
}

static void
get_me(Request *request)
{
    g_autoptr(json_t) claims = request->user[0] != '\0' ? passes_claims(request) : NULL;

    respond_json(request, HTTP_OK,
                 json_pack("{ss ss? ss? sb}", "user", request->user, "email",
                           member_string(claims, "email"), "name", member_string(claims, "name"),
                           "may_verify", accounts_may_verify(request)));
}

const RouteSet SIGN_IN_ROUTES = {embedded_sign_in_openapi,
                                 (const Handler[]){
                                     {"getSignInMethods", get_methods},
                                     {"sendCode", send_code},
                                     {"signIn", sign_in},
                                     {"leaveForProvider", leave_for_provider},
                                     {"returnFromProvider", return_from_provider},
                                     {"refresh", refresh},
                                     {"signOut", sign_out},
                                     {"getMe", get_me},
                                     {0},
                                 }};
