-- Every change to a site leaves a new stamp, by which a running server learns of it.
INSERT INTO state VALUES ('stamp of sites', hex(randomblob(8)));

CREATE TRIGGER stamp_added_site AFTER INSERT ON sites BEGIN
    UPDATE state SET value = hex(randomblob(8)) WHERE key = 'stamp of sites';
END;

CREATE TRIGGER stamp_changed_site AFTER UPDATE ON sites BEGIN
    UPDATE state SET value = hex(randomblob(8)) WHERE key = 'stamp of sites';
END;

CREATE TRIGGER stamp_removed_site AFTER DELETE ON sites BEGIN
    UPDATE state SET value = hex(randomblob(8)) WHERE key = 'stamp of sites';
END;
