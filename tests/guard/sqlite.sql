CREATE TABLE cards (id INTEGER, card_number TEXT, tail TEXT AS (substr(card_number, 1, 8)));
INSERT INTO cards VALUES (1, 'HIDDEN-card-1');
CREATE TABLE codes (pin INTEGER PRIMARY KEY, label TEXT);
CREATE VIRTUAL TABLE vault USING fts4(label, secret);
INSERT INTO vault VALUES ('door', 'HIDDEN ssn');
CREATE VIRTUAL TABLE vault_words USING fts4aux(vault);
CREATE VIEW ranking AS SELECT name, rank() OVER w AS place FROM users WINDOW w AS (ORDER BY ssn);
