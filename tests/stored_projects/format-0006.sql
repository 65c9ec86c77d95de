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
INSERT INTO "accounts" VALUES(1,'annotator',NULL,0,1.79891140805173611644e+09);
INSERT INTO "accounts" VALUES(4,'admin','$argon2id$v=19$m=65536,t=3,p=4$lTdFAcGJl6WEIxRPCbelUQ$zUOGkPzATbMKrIQrsqLWqxleIVztOqrlyMuePc4NHno',0,1.79891140802218604081e+09);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0006');
CREATE TABLE annotators (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	CONSTRAINT pk_annotators PRIMARY KEY (id), 
	CONSTRAINT uq_annotators_name UNIQUE (name)
);
INSERT INTO "annotators" VALUES(1,'ann');
INSERT INTO "annotators" VALUES(2,'ben');
INSERT INTO "annotators" VALUES(4,'ada');
CREATE TABLE check_answers (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	check_member_id INTEGER NOT NULL, 
	annotator_id INTEGER NOT NULL, 
	takes BOOLEAN NOT NULL, 
	effects JSON NOT NULL, 
	ruling BOOLEAN NOT NULL, 
	request TEXT, 
	created_at FLOAT NOT NULL, 
	CONSTRAINT fk_check_answers_check_member_id FOREIGN KEY(check_member_id) REFERENCES check_members (id) ON DELETE CASCADE, 
	CONSTRAINT fk_check_answers_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotators (id) ON DELETE CASCADE
);
INSERT INTO "check_answers" VALUES(1,1,1,1,'["nausea"]',0,NULL,1.79891140468109202383e+09);
CREATE TABLE check_members (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	check_id INTEGER NOT NULL, 
	member_id INTEGER, 
	thread_id INTEGER, 
	position INTEGER, 
	stratum INTEGER NOT NULL, 
	lot FLOAT NOT NULL, 
	levels JSON NOT NULL, 
	posts JSON NOT NULL, 
	CONSTRAINT fk_check_members_check_id FOREIGN KEY(check_id) REFERENCES checks (id) ON DELETE CASCADE, 
	CONSTRAINT fk_check_members_member_id FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE, 
	CONSTRAINT fk_check_members_thread_id FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
INSERT INTO "check_members" VALUES(1,1,2,NULL,0,3,2.69786713763870311666e-01,'{}','[2]');
INSERT INTO "check_members" VALUES(2,1,1,NULL,1,1,6.36961687321454306243e-01,'{"uncoded": 4, "muscle cramps": 4}','[1]');
CREATE TABLE checks (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	drug TEXT NOT NULL, 
	seed INTEGER NOT NULL, 
	people INTEGER NOT NULL, 
	size INTEGER NOT NULL, 
	reader TEXT NOT NULL, 
	inputs TEXT NOT NULL, 
	drawn_at FLOAT NOT NULL, 
	created_at FLOAT NOT NULL
);
INSERT INTO "checks" VALUES(1,'metformin',0,1,2,'0c54214be336a7d5','323b1532b7329a9b 0c54214be336a7d5',1.79891140442816424363e+09,1.79891140444652438161e+09);
CREATE TABLE claims (
	post_id INTEGER NOT NULL, 
	annotator_id INTEGER NOT NULL, 
	expires_at FLOAT NOT NULL, 
	CONSTRAINT pk_claims PRIMARY KEY (post_id, annotator_id), 
	CONSTRAINT fk_claims_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotators (id) ON DELETE CASCADE, 
	CONSTRAINT fk_claims_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE
);
INSERT INTO "claims" VALUES(1,1,1.79891228166173481944e+09);
CREATE TABLE decision_holdings (
	row_id INTEGER NOT NULL, 
	import_id INTEGER NOT NULL, 
	CONSTRAINT pk_decision_holdings PRIMARY KEY (row_id, import_id), 
	CONSTRAINT fk_decision_holdings_row_id FOREIGN KEY(row_id) REFERENCES decisions (id) ON DELETE CASCADE, 
	CONSTRAINT fk_decision_holdings_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE
);
INSERT INTO "decision_holdings" VALUES(1,5);
CREATE TABLE "decisions" (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	post_id INTEGER NOT NULL, 
	target_id INTEGER NOT NULL, 
	annotator_id INTEGER NOT NULL, 
	answer TEXT, 
	note TEXT NOT NULL, 
	created_at FLOAT NOT NULL, 
	import_id INTEGER, 
	CONSTRAINT fk_decisions_target_id FOREIGN KEY(target_id) REFERENCES targets (id) ON DELETE CASCADE, 
	CONSTRAINT ck_decisions_answer CHECK (answer IN ('yes', 'no', 'unsure')), 
	CONSTRAINT fk_decisions_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotators (id) ON DELETE CASCADE, 
	CONSTRAINT fk_decisions_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE, 
	CONSTRAINT fk_decisions_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE
);
INSERT INTO "decisions" VALUES(1,1,1,4,'yes','Asked @jo_anne84',1.79891137812055039403e+09,NULL);
CREATE TABLE events (
	id INTEGER NOT NULL, 
	created_at FLOAT NOT NULL, 
	actor TEXT NOT NULL, 
	action TEXT NOT NULL, 
	detail JSON NOT NULL, 
	CONSTRAINT pk_events PRIMARY KEY (id)
);
INSERT INTO "events" VALUES(1,1.79891137686794972414e+09,'local','imported','{"import_id": 1, "new_posts": 3, "known_posts": 0, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 2, "labels": 4, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0}');
INSERT INTO "events" VALUES(2,1.7989113782403478622e+09,'local','imported','{"import_id": 2, "new_posts": 2, "known_posts": 0, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0}');
INSERT INTO "events" VALUES(3,1.79891137840008783345e+09,'local','imported','{"import_id": 3, "new_posts": 0, "known_posts": 1, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 1, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0}');
INSERT INTO "events" VALUES(4,1.79891137864368677134e+09,'local','imported','{"import_id": 4, "new_posts": 0, "known_posts": 0, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 1, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0}');
INSERT INTO "events" VALUES(5,1.79891137955505228044e+09,'local','forgot a member','{"posts": 1, "labels": 0, "masked_posts": 0}');
INSERT INTO "events" VALUES(6,1.79891138141582846636e+09,'local','imported','{"import_id": 5, "new_posts": 0, "known_posts": 1, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0}');
INSERT INTO "events" VALUES(7,1.7989113814600510597e+09,'local','added a target','{"name": "dose_change", "title": "Dose change", "guideline": "Was a dose changed?"}');
INSERT INTO "events" VALUES(8,1.79891138148279476158e+09,'local','changed a setting','{"name": "overlap", "value": {"people": 2, "double_share": 0.0}}');
INSERT INTO "events" VALUES(9,1.79891138157823061941e+09,'local','retired a target','{"target": "dose_change", "retired": true}');
INSERT INTO "events" VALUES(10,1.79891138184398317336e+09,'local','loaded a reference','{"name": "table.csv"}');
INSERT INTO "events" VALUES(11,1.79891140446909379964e+09,'local','started a check','{"drug": "metformin", "seed": 0, "people": 1, "size": 2}');
INSERT INTO "events" VALUES(12,1.79891140477225136757e+09,'local','connected a reader','{"name": "mock", "model": "mock-7b", "consented_host": null}');
INSERT INTO "events" VALUES(13,1.7989114062429971695e+09,'local','chose a reader','{"name": "mock"}');
INSERT INTO "events" VALUES(14,1.79891140802269077305e+09,'local','added an account','{"name": "ada", "role": "admin"}');
INSERT INTO "events" VALUES(15,1.7989114080520172119e+09,'local','added an account','{"name": "ann", "role": "annotator"}');
INSERT INTO "events" VALUES(16,1.79891140805335688593e+09,'local','invited','{"name": "ann"}');
CREATE TABLE forgotten_members (
	source_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	CONSTRAINT pk_forgotten_members PRIMARY KEY (source_id, "key"), 
	CONSTRAINT fk_forgotten_members_source_id FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE CASCADE
);
INSERT INTO "forgotten_members" VALUES(2,'f8bd08a381ba0711f02a330c');
INSERT INTO "forgotten_members" VALUES(2,'fba669cb8b1dcbcf17952ce2');
CREATE TABLE forgotten_words (
	"key" TEXT NOT NULL, 
	words JSON NOT NULL, 
	CONSTRAINT pk_forgotten_words PRIMARY KEY ("key")
);
INSERT INTO "forgotten_words" VALUES('e135fb1909c494256b73248d','["febab529a2780732c110eb40d019a2b6", 1]');
INSERT INTO "forgotten_words" VALUES('ca004d99df7b7a55d2f78e2a','["b68254a120ab72f23b27706b74aa259b", 1]');
INSERT INTO "forgotten_words" VALUES('cc161cc9abf62d8fcd7b526b','[]');
INSERT INTO "forgotten_words" VALUES('e6ca5d96e179c74a7710ffa5','[]');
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
INSERT INTO "imports" VALUES(1,'records','local',1.79891137663940453529e+09,1,3,'{"import_id": 1, "new_posts": 3, "known_posts": 0, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 2, "labels": 4, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0, "sources": ["forum"], "files": [], "options": ""}',NULL,NULL);
INSERT INTO "imports" VALUES(2,'records','local',1.79891137814918875698e+09,4,5,'{"import_id": 2, "new_posts": 2, "known_posts": 0, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0, "sources": ["other"], "files": [], "options": ""}',NULL,NULL);
INSERT INTO "imports" VALUES(3,'records','local',1.79891137830048799522e+09,6,5,'{"import_id": 3, "new_posts": 0, "known_posts": 1, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 1, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0, "sources": ["forum"], "files": [], "options": ""}',NULL,NULL);
INSERT INTO "imports" VALUES(4,'members','local',1.79891137858391046526e+09,6,5,'{"import_id": 4, "new_posts": 0, "known_posts": 0, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 1, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0, "sources": ["forum"], "files": [], "options": ""}',NULL,NULL);
INSERT INTO "imports" VALUES(5,'records','local',1.79891138127113914485e+09,6,5,'{"import_id": 5, "new_posts": 0, "known_posts": 1, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0, "sources": ["forum"], "files": [], "options": ""}',NULL,NULL);
CREATE TABLE label_holdings (
	row_id INTEGER NOT NULL, 
	import_id INTEGER NOT NULL, 
	CONSTRAINT pk_label_holdings PRIMARY KEY (row_id, import_id), 
	CONSTRAINT fk_label_holdings_row_id FOREIGN KEY(row_id) REFERENCES labels (id) ON DELETE CASCADE, 
	CONSTRAINT fk_label_holdings_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE
);
INSERT INTO "label_holdings" VALUES(1,5);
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
INSERT INTO "labels" VALUES(1,1,1,1,'yes',NULL,NULL,NULL,1.79891137680459451677e+09,1);
INSERT INTO "labels" VALUES(2,1,1,2,'no',NULL,NULL,NULL,1.79891137680459570888e+09,1);
INSERT INTO "labels" VALUES(3,2,1,1,'unsure',NULL,NULL,NULL,1.79891137680459856987e+09,1);
INSERT INTO "labels" VALUES(4,2,2,1,'yes',NULL,NULL,NULL,1.79891137680459904666e+09,1);
INSERT INTO "labels" VALUES(5,2,3,2,'no',NULL,NULL,NULL,1.79891138150803089144e+09,NULL);
INSERT INTO "labels" VALUES(6,2,3,2,'skip',NULL,NULL,NULL,1.79891138152711963652e+09,NULL);
INSERT INTO "labels" VALUES(7,2,3,2,NULL,NULL,NULL,NULL,1.7989113815472064018e+09,NULL);
INSERT INTO "labels" VALUES(8,2,3,2,'yes',NULL,NULL,NULL,1.79891138156035423284e+09,NULL);
CREATE TABLE link_holdings (
	row_id INTEGER NOT NULL, 
	import_id INTEGER NOT NULL, 
	CONSTRAINT pk_link_holdings PRIMARY KEY (row_id, import_id), 
	CONSTRAINT fk_link_holdings_row_id FOREIGN KEY(row_id) REFERENCES links (id) ON DELETE CASCADE, 
	CONSTRAINT fk_link_holdings_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE
);
INSERT INTO "link_holdings" VALUES(1,5);
CREATE TABLE "links" (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	from_span_id INTEGER NOT NULL, 
	to_span_id INTEGER NOT NULL, 
	annotator_id INTEGER NOT NULL, 
	created_at FLOAT NOT NULL, 
	removed_at FLOAT, 
	import_id INTEGER, 
	CONSTRAINT fk_links_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotators (id) ON DELETE CASCADE, 
	CONSTRAINT fk_links_from_span_id FOREIGN KEY(from_span_id) REFERENCES spans (id) ON DELETE CASCADE, 
	CONSTRAINT fk_links_to_span_id FOREIGN KEY(to_span_id) REFERENCES spans (id) ON DELETE CASCADE, 
	CONSTRAINT fk_links_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE
);
INSERT INTO "links" VALUES(1,1,2,1,1.79891137707306694986e+09,NULL,NULL);
INSERT INTO "links" VALUES(2,3,1,1,1.79891137712941861148e+09,NULL,NULL);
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
INSERT INTO "members" VALUES(1,1,'3ac05e8f45d7b93f012d0fe2','teal-oriole-1',NULL,'592cb93b463705fd41c2ed51695a3e5a',1);
INSERT INTO "members" VALUES(2,1,'72c97b0d59a1d93445d65c9c','sand-oriole-2',12,'2c4b519f12fb7ce1f9dc3e5768c4464c',1);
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
INSERT INTO "notes" VALUES(1,1,1,'Or the illness?',1,1.79891138160420823097e+09,NULL);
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
INSERT INTO "post_holdings" VALUES(1,1,NULL);
INSERT INTO "post_holdings" VALUES(1,5,'{"key": "007", "thread": "1e3", "title": "Week two \ud83d\ude29", "drugs": []}');
INSERT INTO "post_holdings" VALUES(3,1,'{"key": "-1", "thanks": 0, "thread": "None", "member": ["72c97b0d59a1d93445d65c9c", "sand-oriole-2", "2c4b519f12fb7ce1f9dc3e5768c4464c", 1], "drugs": []}');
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
INSERT INTO "published" VALUES(5,5,4,3,'323b1532b7329a9b');
CREATE TABLE readers (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT, 
	server JSON, 
	consented_host TEXT, 
	in_use BOOLEAN NOT NULL, 
	created_at FLOAT NOT NULL, 
	CONSTRAINT uq_readers_name UNIQUE (name)
);
INSERT INTO "readers" VALUES(1,'mock','{"url": "http://127.0.0.1:42779/v1", "model": "mock-7b", "concurrency": 4, "per_minute": null, "options": {}}',NULL,1,1.79891140477150940899e+09);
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
INSERT INTO "reference_tables" VALUES(1,'table.csv','3bd0879b01155af8','local',1.7989113818329415321e+09);
CREATE TABLE second_readings (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	reader_id INTEGER NOT NULL, 
	post_id INTEGER, 
	sample TEXT, 
	outcome TEXT NOT NULL, 
	findings TEXT, 
	dropped INTEGER NOT NULL, 
	prompt_version TEXT, 
	prompt_tokens INTEGER, 
	completion_tokens INTEGER, 
	seconds FLOAT, 
	created_at FLOAT NOT NULL, 
	CONSTRAINT fk_second_readings_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id) ON DELETE CASCADE, 
	CONSTRAINT fk_second_readings_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE, 
	CONSTRAINT uq_second_readings_reader_id_post_id UNIQUE (reader_id, post_id), 
	CONSTRAINT uq_second_readings_reader_id_sample UNIQUE (reader_id, sample)
);
INSERT INTO "second_readings" VALUES(1,1,2,NULL,'read','{"found":[],"taken":[]}',1,'c8d0d3a3',1000,50,2.11706682000112778041e-01,1.79891140612030625339e+09);
INSERT INTO "second_readings" VALUES(2,1,1,NULL,'read','{"found":[{"start":69,"quote":"cramps","kind":"effect","concept":"muscle cramps"}],"taken":[]}',0,'c8d0d3a3',1000,50,5.06609334000131639186e-01,1.79891140615705871579e+09);
INSERT INTO "second_readings" VALUES(3,1,5,NULL,'read','{"found":[],"taken":[]}',1,'c8d0d3a3',1000,50,2.20305812999868066981e-01,1.79891140615706014629e+09);
CREATE TABLE settings (
	name TEXT NOT NULL, 
	value JSON NOT NULL, 
	CONSTRAINT pk_settings PRIMARY KEY (name)
);
INSERT INTO "settings" VALUES('pseudonym_key','"11b5c8cfe7b4ee928092d6c64dfb5bbbbfe668c51c759b4aefc9549b4440f2f9"');
INSERT INTO "settings" VALUES('unfinished_erasure','false');
INSERT INTO "settings" VALUES('overlap','{"people": 2, "double_share": 0.0}');
CREATE TABLE sign_in_attempts (
	id INTEGER NOT NULL, 
	name_hash TEXT NOT NULL, 
	address TEXT NOT NULL, 
	created_at FLOAT NOT NULL, 
	CONSTRAINT pk_sign_in_attempts PRIMARY KEY (id)
);
INSERT INTO "sign_in_attempts" VALUES(1,'6382','',1.7989114100223786831e+09);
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
INSERT INTO "signal_reviews" VALUES(1,'metformin','muscle cramps','dismissed','One report.',1,'local',1.79891140422014665601e+09);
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
INSERT INTO "span_holdings" VALUES(1,5);
INSERT INTO "span_holdings" VALUES(2,5);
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
INSERT INTO "spans" VALUES(1,1,1,62,75,'effect',NULL,'drawn',1.79891137699962711327e+09,NULL,NULL);
INSERT INTO "spans" VALUES(2,1,1,37,46,'drug',NULL,'drawn',1.79891137706055450435e+09,NULL,NULL);
INSERT INTO "spans" VALUES(3,2,1,15,26,'coping_helped',NULL,'drawn',1.79891137710457372665e+09,NULL,NULL);
INSERT INTO "spans" VALUES(4,1,2,62,75,'effect',NULL,'drawn',1.79891137714889884002e+09,NULL,NULL);
INSERT INTO "spans" VALUES(5,1,2,20,36,'effect',NULL,'drawn',1.79891137719108819966e+09,NULL,NULL);
INSERT INTO "spans" VALUES(6,1,2,0,4,'drug',NULL,'rejected',1.79891137801617598526e+09,NULL,NULL);
INSERT INTO "spans" VALUES(7,1,2,83,87,'effect',NULL,'drawn',1.79891137806639695166e+09,1.79891137808276844025e+09,NULL);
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
	CONSTRAINT fk_thread_drugs_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE, 
	CONSTRAINT fk_thread_drugs_thread_id FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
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
INSERT INTO "tokens" VALUES('5ef3db4acbdf5adf99609c29787c1bbefe9dd2528642b3fb335b243020e81240',1,'invitation',1.79951620806710338592e+09);
INSERT INTO "tokens" VALUES('721903709add6339390ef65ca696ae5847fac42aeb030baa7fa9b95ac54374c1',4,'sign-in',1.80150341000440883639e+09);
CREATE TABLE word_edits (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	kind TEXT NOT NULL, 
	word TEXT NOT NULL, 
	concept TEXT, 
	edited_by TEXT NOT NULL, 
	created_at FLOAT NOT NULL
);
INSERT INTO "word_edits" VALUES(1,'effect','wobbly head','dizziness','local',1.79891138191316127779e+09);
CREATE INDEX ix_reference_listings_table_id ON reference_listings (table_id);
CREATE INDEX ix_tokens_annotator_id ON tokens (annotator_id);
CREATE INDEX ix_member_thanks_changes_member_id ON member_thanks_changes (member_id);
CREATE INDEX ix_posts_member_id ON posts (member_id);
CREATE INDEX ix_posts_thread_id ON posts (thread_id);
CREATE INDEX ix_labels_annotator_id ON labels (annotator_id);
CREATE INDEX ix_labels_import_id ON labels (import_id);
CREATE INDEX ix_labels_post_id_target_id_annotator_id ON labels (post_id, target_id, annotator_id);
CREATE INDEX ix_labels_request ON labels (request);
CREATE INDEX ix_notes_post_id ON notes (post_id);
CREATE INDEX ix_spans_import_id ON spans (import_id);
CREATE INDEX ix_spans_post_id ON spans (post_id);
CREATE INDEX ix_spans_removed_at ON spans (removed_at);
CREATE INDEX ix_post_holdings_import_id ON post_holdings (import_id);
CREATE INDEX ix_label_holdings_import_id ON label_holdings (import_id);
CREATE INDEX ix_span_holdings_import_id ON span_holdings (import_id);
CREATE INDEX ix_links_from_span_id ON links (from_span_id);
CREATE INDEX ix_links_to_span_id ON links (to_span_id);
CREATE INDEX ix_links_removed_at ON links (removed_at);
CREATE INDEX ix_links_import_id ON links (import_id);
CREATE INDEX ix_link_holdings_import_id ON link_holdings (import_id);
CREATE INDEX ix_decisions_post_id ON decisions (post_id);
CREATE INDEX ix_decisions_import_id ON decisions (import_id);
CREATE INDEX ix_decision_holdings_import_id ON decision_holdings (import_id);
CREATE INDEX ix_check_members_member_id ON check_members (member_id);
CREATE INDEX ix_check_members_thread_id ON check_members (thread_id);
CREATE INDEX ix_check_members_check_id_position ON check_members (check_id, position);
CREATE INDEX ix_check_answers_check_member_id ON check_answers (check_member_id);
CREATE INDEX ix_second_readings_reader_id ON second_readings (reader_id);
CREATE INDEX ix_second_readings_post_id ON second_readings (post_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('targets',3);
INSERT INTO "sqlite_sequence" VALUES('links',2);
INSERT INTO "sqlite_sequence" VALUES('decisions',1);
INSERT INTO "sqlite_sequence" VALUES('labels',8);
INSERT INTO "sqlite_sequence" VALUES('spans',7);
INSERT INTO "sqlite_sequence" VALUES('notes',1);
INSERT INTO "sqlite_sequence" VALUES('reference_tables',1);
INSERT INTO "sqlite_sequence" VALUES('word_edits',1);
INSERT INTO "sqlite_sequence" VALUES('signal_reviews',1);
INSERT INTO "sqlite_sequence" VALUES('checks',1);
INSERT INTO "sqlite_sequence" VALUES('check_members',2);
INSERT INTO "sqlite_sequence" VALUES('check_answers',1);
INSERT INTO "sqlite_sequence" VALUES('readers',1);
INSERT INTO "sqlite_sequence" VALUES('second_readings',3);
CREATE VIRTUAL TABLE post_search USING fts5(text, content = 'posts', content_rowid = 'id', tokenize = 'porter unicode61 remove_diacritics 2');
INSERT INTO post_search (post_search) VALUES ('rebuild');
COMMIT;
