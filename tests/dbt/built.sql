BEGIN TRANSACTION;
CREATE TABLE "branches" ("branch_id" INT,"town" TEXT);
INSERT INTO "branches" VALUES(1,'Leeds');
INSERT INTO "branches" VALUES(2,'York');
CREATE TABLE raw_loans (
    loan_id INTEGER, borrower INTEGER, branch INTEGER, lent_on DATE, state TEXT, fine REAL
);
INSERT INTO "raw_loans" VALUES(1,1,1,'2026-01-01','out',0.0);
INSERT INTO "raw_loans" VALUES(2,2,2,'2026-01-02','out',1.5);
CREATE TABLE raw_members (member_id INTEGER, sponsor_id INTEGER, full_name TEXT, tier INTEGER);
INSERT INTO "raw_members" VALUES(1,NULL,'Ada',3);
INSERT INTO "raw_members" VALUES(2,1,'Bo',1);
CREATE VIEW "days" as
    select date('2026-01-01') as date_day;
CREATE VIEW "members" as
    select member_id, sponsor_id, full_name, tier from main."raw_members";
CREATE VIEW "fct_loans" as
    
with __dbt__cte__staged_loans as (

select * from main."raw_loans"
) select loan_id, borrower, branch, lent_on, state, fine from __dbt__cte__staged_loans;
COMMIT;
