-- Run once, when the Postgres volume is new. partwise's role is not a superuser.
\getenv password DATABASE_PASSWORD
CREATE ROLE partwise LOGIN PASSWORD :'password';
CREATE DATABASE partwise OWNER partwise;
\connect partwise
CREATE EXTENSION vector;
