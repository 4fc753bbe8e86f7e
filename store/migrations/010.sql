-- Jobs, however they were started. One that runs in its caller's process has `process` 0.
ALTER TABLE jobs ADD COLUMN origin TEXT NOT NULL DEFAULT 'web';
UPDATE jobs SET origin = 'python' WHERE user = '';
ALTER TABLE jobs ADD COLUMN subject TEXT NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN stopping INTEGER NOT NULL DEFAULT 0;

-- The id and arguments of the error, as JSON. A job that has failed may have a result too.
ALTER TABLE jobs ADD COLUMN failure BLOB;
UPDATE jobs SET failure = result, result = NULL WHERE state = 'failed';

CREATE INDEX jobs_by_action ON jobs (index_name, action, started, ended)
