-- Where in its repository a project's file lies, and the digest of that file as it was last applied.
ALTER TABLE projects ADD COLUMN folder TEXT NOT NULL DEFAULT '';
ALTER TABLE projects ADD COLUMN file_digest TEXT NOT NULL DEFAULT '';
