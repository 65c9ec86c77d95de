BEGIN TRANSACTION;
CREATE TABLE accounts (
	annotator_id INTEGER NOT NULL, 
	role TEXT NOT NULL, 
	password_hash TEXT, 
	disabled BOOLEAN NOT NULL, 
	created_at FLOAT NOT NULL, 
	CONSTRAINT pk_accounts PRIMARY KEY (annotator_id), 
	CONSTRAINT ck_accounts_role CHECK (role IN ('viewer', 'annotator', 'admin')), 
	CONSTRAINT fk_accounts_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotators (id) ON DELETE CASCADE
);
INSERT INTO "accounts" VALUES(1,'annotator',NULL,0,1.7989091428519077301e+09);
INSERT INTO "accounts" VALUES(4,'admin','$argon2id$v=19$m=65536,t=3,p=4$dMPkvAo4btWdbsnIZ9d3nQ$UIwJp+t64YoKny5OjYNPIy7nRoDsHudyKX9HUben+Eo',0,1798909142.82272);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0003');
CREATE TABLE annotators (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	CONSTRAINT pk_annotators PRIMARY KEY (id), 
	CONSTRAINT uq_annotators_name UNIQUE (name)
);
INSERT INTO "annotators" VALUES(1,'ann');
INSERT INTO "annotators" VALUES(2,'ben');
INSERT INTO "annotators" VALUES(4,'ada');
CREATE TABLE claims (
	post_id INTEGER NOT NULL, 
	annotator_id INTEGER NOT NULL, 
	expires_at FLOAT NOT NULL, 
	CONSTRAINT pk_claims PRIMARY KEY (post_id, annotator_id), 
	CONSTRAINT fk_claims_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotators (id) ON DELETE CASCADE, 
	CONSTRAINT fk_claims_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE
);
INSERT INTO "claims" VALUES(1,1,1.7989097549913461208e+09);
CREATE TABLE decisions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	post_id INTEGER NOT NULL, 
	target_id INTEGER NOT NULL, 
	annotator_id INTEGER NOT NULL, 
	answer TEXT, 
	note TEXT NOT NULL, 
	created_at FLOAT NOT NULL, 
	CONSTRAINT ck_decisions_answer CHECK (answer IN ('yes', 'no', 'unsure')), 
	CONSTRAINT fk_decisions_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotators (id) ON DELETE CASCADE, 
	CONSTRAINT fk_decisions_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE, 
	CONSTRAINT fk_decisions_target_id FOREIGN KEY(target_id) REFERENCES targets (id) ON DELETE CASCADE
);
INSERT INTO "decisions" VALUES(1,1,1,4,'yes','Asked @jo_anne84',1.79890873939264440539e+09);
CREATE TABLE events (
	id INTEGER NOT NULL, 
	created_at FLOAT NOT NULL, 
	actor TEXT NOT NULL, 
	action TEXT NOT NULL, 
	detail JSON NOT NULL, 
	CONSTRAINT pk_events PRIMARY KEY (id)
);
INSERT INTO "events" VALUES(1,1.7989087272317388058e+09,'local','imported','{"import_id": 1, "new_posts": 3, "known_posts": 0, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 2, "labels": 4, "conflicting_labels": 0, "spans": 0, "problem_rows": 0}');
INSERT INTO "events" VALUES(2,1.79890874341899847984e+09,'local','imported','{"import_id": 2, "new_posts": 2, "known_posts": 0, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "problem_rows": 0}');
INSERT INTO "events" VALUES(3,1.79890874738506913186e+09,'local','imported','{"import_id": 3, "new_posts": 0, "known_posts": 1, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 1, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "problem_rows": 0}');
INSERT INTO "events" VALUES(4,1.79890875143527102474e+09,'local','imported','{"import_id": 4, "new_posts": 0, "known_posts": 0, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 1, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "problem_rows": 0}');
INSERT INTO "events" VALUES(5,1.79890876832943630214e+09,'local','forgot a member','{"posts": 1, "labels": 0, "masked_posts": 0}');
INSERT INTO "events" VALUES(6,1.79890883680860066409e+09,'local','imported','{"import_id": 5, "new_posts": 0, "known_posts": 1, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 1, "problem_rows": 0}');
INSERT INTO "events" VALUES(7,1.79890884184055423731e+09,'local','imported','{"import_id": 6, "new_posts": 0, "known_posts": 1, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "problem_rows": 0}');
INSERT INTO "events" VALUES(8,1.79890884483936977378e+09,'local','added a target','{"name": "dose_change", "title": "Dose change", "guideline": "Was a dose changed?"}');
INSERT INTO "events" VALUES(9,1.79890884581852388383e+09,'local','changed a setting','{"name": "overlap", "value": {"people": 2, "double_share": 0.0}}');
INSERT INTO "events" VALUES(10,1.79890885097726655004e+09,'local','retired a target','{"target": "dose_change", "retired": true}');
INSERT INTO "events" VALUES(11,1.7989088640035893917e+09,'local','loaded a reference','{"name": "table.csv"}');
INSERT INTO "events" VALUES(12,1.79890914282322764402e+09,'local','added an account','{"name": "ada", "role": "admin"}');
INSERT INTO "events" VALUES(13,1.79890914285208463664e+09,'local','added an account','{"name": "ann", "role": "annotator"}');
INSERT INTO "events" VALUES(14,1.79890914285310363771e+09,'local','invited','{"name": "ann"}');
CREATE TABLE forgotten_members (
	source_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	CONSTRAINT pk_forgotten_members PRIMARY KEY (source_id, "key"), 
	CONSTRAINT fk_forgotten_members_source_id FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE CASCADE
);
INSERT INTO "forgotten_members" VALUES(2,'9a5498fc29c4a5ff2098da40');
INSERT INTO "forgotten_members" VALUES(2,'a166c1dde7fe11987f2b29d9');
CREATE TABLE forgotten_words (
	"key" TEXT NOT NULL, 
	words JSON NOT NULL, 
	CONSTRAINT pk_forgotten_words PRIMARY KEY ("key")
);
INSERT INTO "forgotten_words" VALUES('d2a4e2770b4c2fbf6537f4e6','["9948d38e7adc2ea48cd03231ed82e4e3", 1]');
INSERT INTO "forgotten_words" VALUES('ad1dfbf46626fcfb9c4eb163','["1d660749a8cb562775c0fcdbaea6446f", 1]');
INSERT INTO "forgotten_words" VALUES('6bc526d5806eca2c5a6a66b3','[]');
INSERT INTO "forgotten_words" VALUES('e17201970b2c9b9e8eb6320f','[]');
CREATE TABLE imports (
	id INTEGER NOT NULL, 
	description TEXT NOT NULL, 
	imported_by TEXT NOT NULL, 
	created_at FLOAT NOT NULL, 
	first_post_id INTEGER NOT NULL, 
	last_post_id INTEGER, 
	summary JSON, unsettled JSON, withdrawn BOOLEAN, 
	CONSTRAINT pk_imports PRIMARY KEY (id)
);
INSERT INTO "imports" VALUES(1,'records','local',1.79890872379969859128e+09,1,3,'{"import_id": 1, "new_posts": 3, "known_posts": 0, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 2, "labels": 4, "conflicting_labels": 0, "spans": 0, "problem_rows": 0, "sources": ["forum"], "files": [], "options": ""}',NULL,NULL);
INSERT INTO "imports" VALUES(2,'records','local',1.79890874039565372465e+09,4,5,'{"import_id": 2, "new_posts": 2, "known_posts": 0, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "problem_rows": 0, "sources": ["other"], "files": [], "options": ""}',NULL,NULL);
INSERT INTO "imports" VALUES(3,'records','local',1.79890874539977121352e+09,6,5,'{"import_id": 3, "new_posts": 0, "known_posts": 1, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 1, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "problem_rows": 0, "sources": ["forum"], "files": [], "options": ""}',NULL,NULL);
INSERT INTO "imports" VALUES(4,'members','local',1.79890875042705535892e+09,6,5,'{"import_id": 4, "new_posts": 0, "known_posts": 0, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 1, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "problem_rows": 0, "sources": ["forum"], "files": [], "options": ""}',NULL,NULL);
INSERT INTO "imports" VALUES(5,'records','local',1.79890883282918548585e+09,6,5,'{"import_id": 5, "new_posts": 0, "known_posts": 1, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 1, "problem_rows": 0, "sources": ["forum"], "files": [], "options": ""}',NULL,NULL);
INSERT INTO "imports" VALUES(6,'records','local',1.79890883879208564755e+09,6,5,'{"import_id": 6, "new_posts": 0, "known_posts": 1, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "problem_rows": 0, "sources": ["forum"], "files": [], "options": ""}',NULL,NULL);
CREATE TABLE label_holdings (
	row_id INTEGER NOT NULL, 
	import_id INTEGER NOT NULL, 
	CONSTRAINT pk_label_holdings PRIMARY KEY (row_id, import_id), 
	CONSTRAINT fk_label_holdings_row_id FOREIGN KEY(row_id) REFERENCES labels (id) ON DELETE CASCADE, 
	CONSTRAINT fk_label_holdings_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE
);
INSERT INTO "label_holdings" VALUES(4,5);
INSERT INTO "label_holdings" VALUES(4,6);
CREATE TABLE labels (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	post_id INTEGER NOT NULL, 
	target_id INTEGER NOT NULL, 
	annotator_id INTEGER NOT NULL, 
	answer TEXT, 
	picked_by TEXT, 
	request TEXT, 
	seconds FLOAT, 
	created_at FLOAT NOT NULL, 
	import_id INTEGER, 
	CONSTRAINT ck_labels_answer CHECK (answer IN ('yes', 'no', 'unsure', 'skip')), 
	CONSTRAINT fk_labels_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotators (id) ON DELETE CASCADE, 
	CONSTRAINT fk_labels_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE, 
	CONSTRAINT fk_labels_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE, 
	CONSTRAINT fk_labels_target_id FOREIGN KEY(target_id) REFERENCES targets (id) ON DELETE CASCADE
);
INSERT INTO "labels" VALUES(1,1,1,1,'yes',NULL,NULL,NULL,1.79890872617318677909e+09,1);
INSERT INTO "labels" VALUES(2,1,1,2,'no',NULL,NULL,NULL,1.79890872617318987847e+09,1);
INSERT INTO "labels" VALUES(3,2,1,1,'unsure',NULL,NULL,NULL,1.79890872617319512363e+09,1);
INSERT INTO "labels" VALUES(4,2,2,1,'yes',NULL,NULL,NULL,1.79890872617319583885e+09,1);
INSERT INTO "labels" VALUES(5,2,3,2,'no',NULL,NULL,NULL,1.79890884683182477946e+09,NULL);
INSERT INTO "labels" VALUES(6,2,3,2,'skip',NULL,NULL,NULL,1.79890884783202171324e+09,NULL);
INSERT INTO "labels" VALUES(7,2,3,2,NULL,NULL,NULL,NULL,1.79890884896347236633e+09,NULL);
INSERT INTO "labels" VALUES(8,2,3,2,'yes',NULL,NULL,NULL,1.79890884898747444153e+09,NULL);
CREATE TABLE links (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	from_span_id INTEGER NOT NULL, 
	to_span_id INTEGER NOT NULL, 
	annotator_id INTEGER NOT NULL, 
	created_at FLOAT NOT NULL, 
	removed_at FLOAT, 
	CONSTRAINT fk_links_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotators (id) ON DELETE CASCADE, 
	CONSTRAINT fk_links_from_span_id FOREIGN KEY(from_span_id) REFERENCES spans (id) ON DELETE CASCADE, 
	CONSTRAINT fk_links_to_span_id FOREIGN KEY(to_span_id) REFERENCES spans (id) ON DELETE CASCADE
);
INSERT INTO "links" VALUES(1,1,2,1,1.79890873207622861858e+09,NULL);
INSERT INTO "links" VALUES(2,3,1,1,1.79890873308936715129e+09,NULL);
CREATE TABLE member_thanks_changes (
	import_id INTEGER NOT NULL, 
	member_id INTEGER NOT NULL, 
	old INTEGER, 
	new INTEGER, 
	CONSTRAINT pk_member_thanks_changes PRIMARY KEY (import_id, member_id), 
	CONSTRAINT fk_member_thanks_changes_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE, 
	CONSTRAINT fk_member_thanks_changes_member_id FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "member_thanks_changes" VALUES(4,2,NULL,12);
CREATE TABLE members (
	id INTEGER NOT NULL, 
	source_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	name TEXT NOT NULL, 
	thanks INTEGER, name_key TEXT, name_words INTEGER, 
	CONSTRAINT pk_members PRIMARY KEY (id), 
	CONSTRAINT fk_members_source_id FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE CASCADE, 
	CONSTRAINT uq_members_source_id_key UNIQUE (source_id, "key")
);
INSERT INTO "members" VALUES(1,1,'4f0edc851af07e69e99f6739','coral-robin-1',NULL,'2851783bdad38b44659ddd90dd860c51',1);
INSERT INTO "members" VALUES(2,1,'2eb8f77122ffb7f03d4ec12d','slate-wren-2',12,'a2d749f370a4157a6326069f66c6096b',1);
CREATE TABLE notes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	post_id INTEGER NOT NULL, 
	annotator_id INTEGER NOT NULL, 
	text TEXT NOT NULL, 
	flagged BOOLEAN NOT NULL, 
	created_at FLOAT NOT NULL, 
	resolved_at FLOAT, 
	CONSTRAINT fk_notes_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotators (id) ON DELETE CASCADE, 
	CONSTRAINT fk_notes_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE
);
INSERT INTO "notes" VALUES(1,1,1,'Or the illness?',1,1.79890885296840882302e+09,NULL);
CREATE TABLE post_holdings (
	post_id INTEGER NOT NULL, 
	import_id INTEGER NOT NULL, 
	fields JSON, 
	CONSTRAINT pk_post_holdings PRIMARY KEY (post_id, import_id), 
	CONSTRAINT fk_post_holdings_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE, 
	CONSTRAINT fk_post_holdings_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "post_holdings" VALUES(2,1,NULL);
INSERT INTO "post_holdings" VALUES(2,5,'{"key": "NA", "thread": "1e3", "drugs": []}');
INSERT INTO "post_holdings" VALUES(2,6,'{"key": "NA", "thread": "1e3", "drugs": []}');
INSERT INTO "post_holdings" VALUES(3,1,'{"key": "-1", "thanks": 0, "thread": "None", "member": ["2eb8f77122ffb7f03d4ec12d", "slate-wren-2", "a2d749f370a4157a6326069f66c6096b", 1], "drugs": []}');
INSERT INTO "post_holdings" VALUES(3,3,'{"thanks": 4, "key": "-1", "thread": "None", "drugs": []}');
CREATE TABLE posts (
	id INTEGER NOT NULL, 
	source_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	thread_id INTEGER NOT NULL, 
	member_id INTEGER, 
	parent_key TEXT, 
	created_at INTEGER, 
	thanks INTEGER, 
	board TEXT, 
	url TEXT, 
	title_length INTEGER NOT NULL, 
	text TEXT NOT NULL, condition TEXT, rating FLOAT, subject TEXT, first_id INTEGER, 
	CONSTRAINT pk_posts PRIMARY KEY (id), 
	CONSTRAINT fk_posts_member_id FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE, 
	CONSTRAINT fk_posts_source_id FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE CASCADE, 
	CONSTRAINT fk_posts_thread_id FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE, 
	CONSTRAINT uq_posts_source_id_key UNIQUE (source_id, "key")
);
INSERT INTO "posts" VALUES(1,1,'007',1,1,NULL,1700000000,-3,'Type 2; diet','https://forum.example/t/5558675309',10,'Week two 😩

Mail jo@example.org 👩‍⚕️ metformin 500 mg gave me muscle cramps, "bad" ones.','Type 2',7.5,NULL,NULL);
INSERT INTO "posts" VALUES(2,1,'NA',1,2,'007',NULL,NULL,NULL,NULL,0,'=SUM(A1) café tonic
water helped, call 555-867-5309',NULL,NULL,NULL,NULL);
INSERT INTO "posts" VALUES(3,1,'-1',2,2,NULL,NULL,4,NULL,NULL,0,'',NULL,NULL,NULL,NULL);
INSERT INTO "posts" VALUES(5,2,'p2',4,NULL,NULL,NULL,NULL,NULL,NULL,0,'Brain zaps again.',NULL,NULL,NULL,NULL);
CREATE TABLE published (
	import_id INTEGER NOT NULL, 
	post_id INTEGER NOT NULL, 
	thread_id INTEGER NOT NULL, 
	member_id INTEGER NOT NULL, 
	revision TEXT NOT NULL
);
INSERT INTO "published" VALUES(6,5,4,3,'27f3c5d733b0fee6');
CREATE TABLE reference_listings (
	id INTEGER NOT NULL, 
	table_id INTEGER NOT NULL, 
	names JSON NOT NULL, 
	treats JSON NOT NULL, 
	effects JSON NOT NULL, 
	CONSTRAINT pk_reference_listings PRIMARY KEY (id), 
	CONSTRAINT fk_reference_listings_table_id FOREIGN KEY(table_id) REFERENCES reference_tables (id) ON DELETE CASCADE
);
INSERT INTO "reference_listings" VALUES(1,1,'["metformin"]','[]','{"nausea": null}');
CREATE TABLE reference_tables (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	added_by TEXT NOT NULL, 
	created_at FLOAT NOT NULL, 
	CONSTRAINT uq_reference_tables_name UNIQUE (name)
);
INSERT INTO "reference_tables" VALUES(1,'table.csv','3bd0879b01155af8','local',1.79890886300855493539e+09);
CREATE TABLE settings (
	name TEXT NOT NULL, 
	value JSON NOT NULL, 
	CONSTRAINT pk_settings PRIMARY KEY (name)
);
INSERT INTO "settings" VALUES('pseudonym_key','"e2dea28b2c8d36460d759a77c319aa82f53dda17dc5675a7204519fb312aa0ae"');
INSERT INTO "settings" VALUES('unfinished_erasure','false');
INSERT INTO "settings" VALUES('overlap','{"people": 2, "double_share": 0.0}');
CREATE TABLE sign_in_attempts (
	id INTEGER NOT NULL, 
	name_hash TEXT NOT NULL, 
	address TEXT NOT NULL, 
	created_at FLOAT NOT NULL, 
	CONSTRAINT pk_sign_in_attempts PRIMARY KEY (id)
);
INSERT INTO "sign_in_attempts" VALUES(1,'6382','',1798909144.06314);
CREATE TABLE signal_reviews (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	drug TEXT NOT NULL, 
	effect TEXT NOT NULL, 
	verdict TEXT NOT NULL, 
	note TEXT NOT NULL, 
	members INTEGER NOT NULL, 
	reviewer TEXT NOT NULL, 
	created_at FLOAT NOT NULL, 
	CONSTRAINT ck_signal_reviews_verdict CHECK (verdict IN ('confirmed', 'dismissed', 'open'))
);
INSERT INTO "signal_reviews" VALUES(1,'metformin','muscle cramps','dismissed','One report.',1,'local',1.79890914170047545427e+09);
CREATE TABLE sources (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	CONSTRAINT pk_sources PRIMARY KEY (id), 
	CONSTRAINT uq_sources_name UNIQUE (name)
);
INSERT INTO "sources" VALUES(1,'forum');
INSERT INTO "sources" VALUES(2,'other');
CREATE TABLE span_holdings (
	row_id INTEGER NOT NULL, 
	import_id INTEGER NOT NULL, 
	CONSTRAINT pk_span_holdings PRIMARY KEY (row_id, import_id), 
	CONSTRAINT fk_span_holdings_row_id FOREIGN KEY(row_id) REFERENCES spans (id) ON DELETE CASCADE, 
	CONSTRAINT fk_span_holdings_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE
);
INSERT INTO "span_holdings" VALUES(8,6);
CREATE TABLE spans (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	post_id INTEGER NOT NULL, 
	annotator_id INTEGER NOT NULL, 
	start INTEGER NOT NULL, 
	"end" INTEGER NOT NULL, 
	label TEXT NOT NULL, 
	concept TEXT, 
	origin TEXT NOT NULL, 
	created_at FLOAT NOT NULL, 
	removed_at FLOAT, 
	import_id INTEGER, 
	CONSTRAINT ck_spans_origin CHECK (origin IN ('drawn', 'accepted', 'rejected')), 
	CONSTRAINT ck_spans_extent CHECK (0 <= start AND start < "end"), 
	CONSTRAINT fk_spans_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotators (id) ON DELETE CASCADE, 
	CONSTRAINT fk_spans_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE, 
	CONSTRAINT fk_spans_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE
);
INSERT INTO "spans" VALUES(1,1,1,62,75,'effect',NULL,'drawn',1.79890873004218864437e+09,NULL,NULL);
INSERT INTO "spans" VALUES(2,1,1,37,46,'drug',NULL,'drawn',1.79890873105101871485e+09,NULL,NULL);
INSERT INTO "spans" VALUES(3,2,1,15,26,'coping_helped',NULL,'drawn',1.79890873307226467139e+09,NULL,NULL);
INSERT INTO "spans" VALUES(4,1,2,62,75,'effect',NULL,'drawn',1.79890873409168672563e+09,NULL,NULL);
INSERT INTO "spans" VALUES(5,1,2,20,36,'effect',NULL,'drawn',1.79890873537616205217e+09,NULL,NULL);
INSERT INTO "spans" VALUES(6,1,2,0,4,'drug',NULL,'rejected',1.79890873638265061376e+09,NULL,NULL);
INSERT INTO "spans" VALUES(7,1,2,83,87,'effect',NULL,'drawn',1.79890873737642979614e+09,1.79890873836102700234e+09,NULL);
INSERT INTO "spans" VALUES(8,2,1,1,4,'other',NULL,'drawn',1.79890883581747031217e+09,1.79890883581747031217e+09,5);
CREATE TABLE targets (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT NOT NULL, 
	title TEXT NOT NULL, 
	built_in TEXT, 
	guideline TEXT, 
	retired BOOLEAN NOT NULL, 
	import_id INTEGER, 
	CONSTRAINT fk_targets_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE, 
	CONSTRAINT uq_targets_name UNIQUE (name)
);
INSERT INTO "targets" VALUES(1,'adr','Side effect','adr',NULL,0,NULL);
INSERT INTO "targets" VALUES(2,'coping','Coping','coping',NULL,0,NULL);
INSERT INTO "targets" VALUES(3,'dose_change','Dose change',NULL,'Was a dose changed?',1,NULL);
CREATE TABLE "thread_drugs" (
	thread_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	import_id INTEGER NOT NULL, 
	CONSTRAINT pk_thread_drugs PRIMARY KEY (thread_id, name, import_id), 
	CONSTRAINT fk_thread_drugs_thread_id FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE, 
	CONSTRAINT fk_thread_drugs_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE
);
INSERT INTO "thread_drugs" VALUES(1,'metformin',1);
INSERT INTO "thread_drugs" VALUES(1,'ozempic',1);
CREATE TABLE threads (
	id INTEGER NOT NULL, 
	source_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	CONSTRAINT pk_threads PRIMARY KEY (id), 
	CONSTRAINT fk_threads_source_id FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE CASCADE, 
	CONSTRAINT uq_threads_source_id_key UNIQUE (source_id, "key")
);
INSERT INTO "threads" VALUES(1,1,'1e3');
INSERT INTO "threads" VALUES(2,1,'None');
INSERT INTO "threads" VALUES(4,2,'t2');
CREATE TABLE tokens (
	hash TEXT NOT NULL, 
	annotator_id INTEGER NOT NULL, 
	purpose TEXT NOT NULL, 
	expires_at FLOAT NOT NULL, 
	CONSTRAINT pk_tokens PRIMARY KEY (hash), 
	CONSTRAINT ck_tokens_purpose CHECK (purpose IN ('sign-in', 'invitation')), 
	CONSTRAINT fk_tokens_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotators (id) ON DELETE CASCADE
);
INSERT INTO "tokens" VALUES('b58ab24ef6c87f1ad7374ccdc8c2c911be01b1ebdcc4bd99f95fb00d9cb5fe88',1,'invitation',1.79951394285324287416e+09);
INSERT INTO "tokens" VALUES('2a3f4ee5083d52c90cf4a3b52295d992e4259ef26ec738fceeef5ab291d1652d',4,'sign-in',1.80150114405048823364e+09);
CREATE TABLE word_edits (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	kind TEXT NOT NULL, 
	word TEXT NOT NULL, 
	concept TEXT, 
	edited_by TEXT NOT NULL, 
	created_at FLOAT NOT NULL
);
INSERT INTO "word_edits" VALUES(1,'effect','wobbly head','dizziness','local',1.79890886700009655953e+09);
CREATE INDEX ix_reference_listings_table_id ON reference_listings (table_id);
CREATE INDEX ix_tokens_annotator_id ON tokens (annotator_id);
CREATE INDEX ix_member_thanks_changes_member_id ON member_thanks_changes (member_id);
CREATE INDEX ix_posts_member_id ON posts (member_id);
CREATE INDEX ix_posts_thread_id ON posts (thread_id);
CREATE INDEX ix_decisions_post_id ON decisions (post_id);
CREATE INDEX ix_labels_annotator_id ON labels (annotator_id);
CREATE INDEX ix_labels_import_id ON labels (import_id);
CREATE INDEX ix_labels_post_id_target_id_annotator_id ON labels (post_id, target_id, annotator_id);
CREATE INDEX ix_labels_request ON labels (request);
CREATE INDEX ix_notes_post_id ON notes (post_id);
CREATE INDEX ix_spans_import_id ON spans (import_id);
CREATE INDEX ix_spans_post_id ON spans (post_id);
CREATE INDEX ix_spans_removed_at ON spans (removed_at);
CREATE INDEX ix_links_from_span_id ON links (from_span_id);
CREATE INDEX ix_links_removed_at ON links (removed_at);
CREATE INDEX ix_links_to_span_id ON links (to_span_id);
CREATE INDEX ix_post_holdings_import_id ON post_holdings (import_id);
CREATE INDEX ix_label_holdings_import_id ON label_holdings (import_id);
CREATE INDEX ix_span_holdings_import_id ON span_holdings (import_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('targets',3);
INSERT INTO "sqlite_sequence" VALUES('labels',8);
INSERT INTO "sqlite_sequence" VALUES('spans',8);
INSERT INTO "sqlite_sequence" VALUES('links',2);
INSERT INTO "sqlite_sequence" VALUES('decisions',1);
INSERT INTO "sqlite_sequence" VALUES('notes',1);
INSERT INTO "sqlite_sequence" VALUES('reference_tables',1);
INSERT INTO "sqlite_sequence" VALUES('word_edits',1);
INSERT INTO "sqlite_sequence" VALUES('signal_reviews',1);
CREATE VIRTUAL TABLE post_search USING fts5(text, content = 'posts', content_rowid = 'id', tokenize = 'porter unicode61 remove_diacritics 2');
INSERT INTO post_search (post_search) VALUES ('rebuild');
COMMIT;
