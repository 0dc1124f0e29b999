"""The catalogue's tables. Released libraries hold these, so a change is a new entry in MIGRATIONS, never an edit."""

APPLICATION_ID = 0x53544B52  # "STKR"
MARKER_FORMAT = 1000  # Of the empty catalogue that stands in the plain one's place in an encrypted library.

_FORMAT_1 = """
-- One row.
CREATE TABLE library (
    tick INTEGER NOT NULL,      -- Rises with every change to a document.
    removed INTEGER NOT NULL,   -- The tick at which a document last went.
    erasing TEXT,               -- What an unfinished erasure has left to scrub: 'catalogue' or 'everything'.
    passages TEXT               -- The LanceDB table of passages.
);
INSERT INTO library VALUES (0, 0, NULL, NULL);

CREATE TABLE documents (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    checksum TEXT NOT NULL,
    file TEXT NOT NULL,
    path TEXT NOT NULL,
    size INTEGER NOT NULL,
    added REAL NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued',
    progress REAL NOT NULL DEFAULT 0,
    error TEXT,
    retired TEXT,
    pages INTEGER NOT NULL DEFAULT 0,     -- 0 until every page is stored.
    pending INTEGER NOT NULL DEFAULT 0,   -- Pages that wait for OCR.
    report TEXT NOT NULL DEFAULT '{}',    -- JSON
    card TEXT NOT NULL DEFAULT '{}',      -- JSON
    edition INTEGER,                      -- The passages that search sees.
    next_edition INTEGER,                 -- Those that it will see when a rebuild ends.
    recut INTEGER NOT NULL DEFAULT 0,     -- Whether passages must be cut again from the stored pages.
    revision INTEGER NOT NULL DEFAULT 0,
    changed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX documents_changed ON documents (changed);
CREATE INDEX documents_to_read ON documents (number)
    WHERE retired IS NULL AND (state IN ('queued', 'reading') OR recut);
CREATE INDEX documents_to_recognise ON documents (number) WHERE pending > 0;

CREATE TABLE pages (
    document TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    fresh INTEGER NOT NULL,   -- 1: read by OCR, and to replace the page once its passages are indexed.
    text TEXT NOT NULL,
    layout BLOB NOT NULL,     -- zlib of JSON: the rest of the page, less its words.
    words BLOB NOT NULL,      -- zlib of the word records, byte plane by byte plane.
    PRIMARY KEY (document, fresh, number)
);

-- One cutting of a document into passages. LanceDB's rows carry its number, which is never used twice.
CREATE TABLE editions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    passages INTEGER NOT NULL,
    chunker TEXT NOT NULL,
    filled INTEGER            -- The space in which it last had all its vectors.
);

-- The vectors of one embedder, in the LanceDB table vectors-NAME.
CREATE TABLE spaces (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    role TEXT NOT NULL UNIQUE,   -- 'active', or 'next' during a rebuild.
    embedder TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    dimensions INTEGER           -- NULL until the table exists.
);

CREATE TABLE paths (
    path TEXT PRIMARY KEY,
    document TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    previous TEXT REFERENCES documents (id) ON DELETE SET NULL,   -- Stays in search until `document` is read.
    stamp TEXT NOT NULL,      -- Size and time of change.
    device TEXT NOT NULL,
    gone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX paths_document ON paths (document);
CREATE INDEX paths_previous ON paths (previous);

CREATE TABLE versions (
    newer TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    older TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    PRIMARY KEY (newer, older)
);
CREATE INDEX versions_older ON versions (older);

CREATE TABLE watched (folder BLOB PRIMARY KEY);   -- UTF-8, with any surrogates of an undecodable name.
CREATE TABLE skipped (path TEXT PRIMARY KEY, reason TEXT NOT NULL);
CREATE TABLE dismissed (mark TEXT PRIMARY KEY);   -- Hashes of removed files' paths and stamps, for the watcher.

CREATE TABLE collections (number INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE members (
    number INTEGER PRIMARY KEY,
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    document TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    UNIQUE (document, collection)
);

CREATE TABLE conversations (id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL, updated REAL NOT NULL);
CREATE TABLE answers (
    number INTEGER PRIMARY KEY,
    conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
    body TEXT NOT NULL        -- JSON
);
CREATE INDEX answers_conversation ON answers (conversation);
CREATE TABLE mentions (
    document TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    answer INTEGER NOT NULL REFERENCES answers ON DELETE CASCADE,
    quoted INTEGER NOT NULL,  -- 1: the answer holds its text. 0: only the explanation names it.
    PRIMARY KEY (document, answer)
);
CREATE INDEX mentions_answer ON mentions (answer);

CREATE TABLE question_tables (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL,
    questions TEXT NOT NULL,  -- JSON
    documents TEXT NOT NULL   -- JSON
);
CREATE TABLE cells (
    question_table INTEGER NOT NULL REFERENCES question_tables ON DELETE CASCADE,
    document TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    question TEXT NOT NULL,
    body TEXT NOT NULL,       -- JSON
    PRIMARY KEY (document, question_table, question)
);

-- Every process learns what changed from `tick` and `changed`.
CREATE TRIGGER document_added AFTER INSERT ON documents BEGIN
    UPDATE documents SET changed = changed WHERE number = new.number;
END;
CREATE TRIGGER document_changed AFTER UPDATE ON documents WHEN new.changed = old.changed BEGIN
    UPDATE library SET tick = tick + 1;
    UPDATE documents SET changed = (SELECT tick FROM library),
        revision = CASE WHEN new.edition IS NOT old.edition OR new.state != old.state OR new.revision != old.revision
            THEN (SELECT tick FROM library) ELSE revision END
        WHERE number = new.number;
END;
CREATE TRIGGER document_removed AFTER DELETE ON documents BEGIN
    UPDATE library SET tick = tick + 1, removed = tick + 1;
END;
"""

_FORMAT_2 = """
ALTER TABLE documents ADD COLUMN reading INTEGER NOT NULL DEFAULT 1;   -- The READING_VERSION that made its pages.
ALTER TABLE documents ADD COLUMN reread INTEGER NOT NULL DEFAULT 0;    -- Whether to read it again, while it serves.
DROP INDEX documents_to_read;
CREATE INDEX documents_to_read ON documents (number)
    WHERE retired IS NULL AND (state IN ('queued', 'reading') OR recut OR reread);

-- The pages of a document that has been read again, by which earlier citations are found in the new text.
CREATE TABLE earlier_pages (
    document TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    text TEXT NOT NULL,       -- Empty if nothing cited the document.
    PRIMARY KEY (document, number)
);

ALTER TABLE paths ADD COLUMN archive TEXT;   -- The ZIP or mailbox file that the path leads into.
CREATE INDEX paths_archive ON paths (archive) WHERE archive IS NOT NULL;

-- What LanceDB's tables hold, in an encrypted library, where they exist in memory only.
CREATE TABLE index_tables (
    name TEXT PRIMARY KEY,
    dimensions INTEGER,       -- NULL for passages.
    deletions INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE index_rows (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL REFERENCES index_tables ON DELETE CASCADE,
    edition INTEGER NOT NULL,
    batch BLOB NOT NULL       -- An Arrow record batch.
);
CREATE INDEX index_rows_name ON index_rows (name, number, edition);

-- What a person made of a cell. It belongs to the document and the question, so every table that asks it shows it.
CREATE TABLE reviews (
    document TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    question TEXT NOT NULL,
    body TEXT NOT NULL,       -- JSON
    PRIMARY KEY (document, question)
);
CREATE TABLE column_sets (name TEXT PRIMARY KEY, questions TEXT NOT NULL);   -- JSON

-- Highlights, with the person's words on them, and pinned answers.
CREATE TABLE notes (id INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT NOT NULL);   -- JSON
CREATE TABLE note_sources (
    document TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    note INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
    PRIMARY KEY (document, note)
);
CREATE INDEX note_sources_note ON note_sources (note);
CREATE TRIGGER note_source_removed AFTER DELETE ON note_sources BEGIN
    DELETE FROM notes WHERE id = old.note;
END;
"""

_FORMAT_3 = """
CREATE TABLE tags (
    document TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    tag TEXT NOT NULL,
    PRIMARY KEY (document, tag)
);

-- A fact as a person gave it. It stands apart from the card, which reading again replaces.
CREATE TABLE corrections (
    document TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    fact TEXT NOT NULL,
    body TEXT NOT NULL,       -- JSON; null for a relation.
    PRIMARY KEY (document, fact)
);
-- The documents of a corrected relation, as rows, so that erasing one leaves not even its id.
CREATE TABLE relations (
    document TEXT NOT NULL,
    fact TEXT NOT NULL,
    other TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    PRIMARY KEY (document, fact, other),
    FOREIGN KEY (document, fact) REFERENCES corrections ON DELETE CASCADE
);
CREATE INDEX relations_other ON relations (other);
"""

_FORMAT_4 = """
-- What was made of a dated statement or of a playbook's rule: by the machine, and by a person on top of that.
CREATE TABLE entries (
    document TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    key TEXT NOT NULL,
    by_person INTEGER NOT NULL,
    body TEXT NOT NULL,       -- JSON
    PRIMARY KEY (document, key, by_person)
);
CREATE TABLE playbooks (name TEXT PRIMARY KEY, rules TEXT NOT NULL);   -- JSON
"""

# Entry n takes a catalogue from format n to n + 1, in one transaction. An empty file is format 0.
MIGRATIONS: list[str] = [_FORMAT_1, _FORMAT_2, _FORMAT_3, _FORMAT_4]

# The condition of the index documents_to_read, word for word, so that SQLite uses it.
TO_READ = "retired IS NULL AND (state IN ('queued', 'reading') OR recut OR reread)"
