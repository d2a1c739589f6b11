CREATE TABLE raw_members (member_id INTEGER, sponsor_id INTEGER, full_name TEXT, tier INTEGER);
CREATE TABLE raw_loans (
    loan_id INTEGER, borrower INTEGER, branch INTEGER, lent_on DATE, state TEXT, fine REAL
);
INSERT INTO raw_members VALUES (1, NULL, 'Ada', 3), (2, 1, 'Bo', 1);
INSERT INTO raw_loans VALUES (1, 1, 1, '2026-01-01', 'out', 0), (2, 2, 2, '2026-01-02', 'out', 1.5);
