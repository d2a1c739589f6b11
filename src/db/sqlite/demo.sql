-- The demo shop: two years of a small online shop, December 2024 to November 2026.
--
-- tools/embed.c runs this at build time and supplies roll(salt, id, n), a repeatable
-- number from 0 to n - 1, so every build holds the same rows.

CREATE TABLE customers (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    email TEXT UNIQUE,
    city TEXT,
    country TEXT,
    signed_up_on DATE NOT NULL
);

CREATE TABLE products (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    category TEXT NOT NULL,
    price REAL NOT NULL,
    cost REAL
);

CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES customers (id),
    ordered_at DATETIME NOT NULL,
    status TEXT NOT NULL,
    channel TEXT,
    total REAL NOT NULL
);

CREATE TABLE order_items (
    order_id INTEGER NOT NULL REFERENCES orders (id),
    product_id INTEGER NOT NULL REFERENCES products (id),
    quantity INTEGER NOT NULL,
    unit_price REAL NOT NULL,
    PRIMARY KEY (order_id, product_id)
) WITHOUT ROWID;

CREATE TABLE refunds (
    id INTEGER PRIMARY KEY,
    order_id INTEGER NOT NULL REFERENCES orders (id),
    refunded_on DATE NOT NULL,
    amount REAL NOT NULL,
    reason TEXT
);

CREATE INDEX orders_by_customer ON orders (customer_id);
CREATE INDEX refunds_by_order ON refunds (order_id);

CREATE TEMP TABLE numbers AS
WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < 2400)
SELECT n FROM counter;

-- Two products have no known cost, and the last one has never been sold.
INSERT INTO products (name, category, price, cost) VALUES
    ('House Blend 500 g', 'Coffee', 12.50, 6.10),
    ('Café de Olla', 'Coffee', 14.00, 7.25),
    ('Yirgacheffe 250 g', 'Coffee', 16.90, 9.40),
    ('São Paulo Espresso', 'Coffee', 13.75, 6.80),
    ('Night Owl Decaf', 'Coffee', 11.90, 6.00),
    ('Breakfast Black', 'Tea', 7.50, 2.90),
    ('Thé à la Menthe', 'Tea', 8.20, 3.10),
    ('Longjing 龙井', 'Tea', 21.00, 12.50),
    ('Ceremonial Matcha', 'Tea', 27.50, NULL),
    ('Crème Brûlée Biscuits', 'Snacks', 5.40, 2.20),
    ('Baker''s Dark Chocolate', 'Snacks', 4.80, 1.90),
    ('Almond Cantucci', 'Snacks', 6.30, 2.70),
    ('Stoneware Mug', 'Tableware', 15.00, 5.50),
    ('Glass Teapot', 'Tableware', 32.00, 14.00),
    ('Travel Tumbler', 'Tableware', 24.90, NULL),
    ('Pour-Over Set', 'Equipment', 39.00, 17.50),
    ('French Press', 'Equipment', 34.50, 15.20),
    ('Gooseneck Kettle', 'Equipment', 69.00, 36.00),
    ('Burr Grinder', 'Equipment', 129.00, 74.00),
    ('Siphon Brewer', 'Equipment', 149.00, 88.00);

-- Names repeat, as real ones do, and some people gave no address or e-mail.
WITH places (position, city, country) AS (VALUES
    (0, 'New York', 'United States'), (1, 'Chicago', 'United States'),
    (2, 'San José', 'United States'), (3, 'Seattle', 'United States'),
    (4, 'München', 'Germany'), (5, 'Köln', 'Germany'), (6, 'Berlin', 'Germany'),
    (7, 'Paris', 'France'), (8, 'Orléans', 'France'), (9, 'São Paulo', 'Brazil'),
    (10, 'Montréal', 'Canada'), (11, '上海', 'China'), (12, 'İzmir', 'Türkiye'),
    (13, NULL, NULL))
INSERT INTO customers
SELECT n,
       json_extract('["Zoë","José","Amara","Björn","Chloé","Dmitri","Elif","François","Grace",
                      "Hiro","Inês","Jonas","Kavya","Liam","Mei","Noor","Óscar","Priya","Renée",
                      "Sam"]', '$[' || roll('given name', n, 20) || ']')
       || ' ' ||
       json_extract('["Müller","García","O''Brien","Nguyễn","Smith","Dubois","Kowalski","Tanaka",
                      "Okafor","Silva","Yılmaz","Chen","Patel","Larsen","Rossi","Novák","Haddad",
                      "Johnson","Peña","Weber"]', '$[' || roll('family name', n, 20) || ']'),
       CASE WHEN roll('has email', n, 12) > 0 THEN 'customer' || n || '@example.com' END,
       city, country,
       date('2024-12-01', '+' || ((n - 1) * 720 / 400) || ' days')
FROM numbers JOIN places ON position = roll('place', n, 14)
WHERE n <= 400;

-- People first order days or months after signing up, and every seventh never does.
WITH timed AS (
    SELECT n, customers.id AS customer_id,
           datetime(signed_up_on,
                    '+' || roll('day', n, 1 + julianday('2026-11-30') - julianday(signed_up_on))
                        || ' days',
                    '+' || roll('second', n, 86400) || ' seconds') AS ordered_at
    FROM numbers
    JOIN customers ON customers.id = 1 + min(roll('buyer', n, 400), roll('regular', n, 700))
    WHERE customers.id % 7 <> 0)
INSERT INTO orders (customer_id, ordered_at, status, channel, total)
SELECT customer_id, ordered_at,
       CASE WHEN roll('cancelled', n, 11) = 0 THEN 'cancelled'
            WHEN ordered_at >= '2026-11-28' THEN 'pending'
            WHEN ordered_at >= '2026-11-21' THEN 'shipped'
            ELSE 'delivered' END,
       json_extract('["web","web","web","web","app","app","app","phone",null]',
                    '$[' || roll('channel', n, 9) || ']'),
       0
FROM timed
ORDER BY ordered_at, n;

-- Prices were a tenth lower before 2026, so today's price does not give past revenue.
INSERT OR IGNORE INTO order_items
SELECT orders.id, products.id, 1 + min(roll('quantity', orders.id * 4 + n, 4),
                                       roll('restraint', orders.id * 4 + n, 4)),
       round(price * CASE WHEN ordered_at < '2026' THEN 0.9 ELSE 1 END, 2)
FROM orders
JOIN numbers ON n <= 4 AND n <= 1 + roll('lines', orders.id, 4)
JOIN products ON products.id = 1 + min(roll('product', orders.id * 4 + n, 19),
                                       roll('staple', orders.id * 4 + n, 30))
ORDER BY orders.id, n;

-- A cancelled order keeps its total, so a plain sum overstates revenue.
UPDATE orders
SET total = (SELECT round(sum(quantity * unit_price), 2) FROM order_items
             WHERE order_id = orders.id);

-- An order is refunded whole, in part, or in two parts.
INSERT INTO refunds (order_id, refunded_on, amount, reason)
SELECT id, date(ordered_at, '+' || (n * 5 + roll('delay', id, 5)) || ' days') AS refunded_on,
       round(total * CASE roll('extent', id, 4) WHEN 0 THEN 0.25 WHEN 1 THEN 0.5 ELSE 1 END, 2),
       json_extract('["damaged","damaged","late delivery","wrong item","changed mind",null]',
                    '$[' || roll('reason', id, 6) || ']')
FROM orders JOIN numbers ON n <= CASE roll('extent', id, 4) WHEN 0 THEN 2 ELSE 1 END
WHERE status = 'delivered' AND ordered_at < '2026-11-15' AND roll('refunded', id, 14) = 0
ORDER BY refunded_on, id;
