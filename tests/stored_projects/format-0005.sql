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
INSERT INTO "accounts" VALUES(1,'annotator',NULL,0,1.79890993039567017555e+09);
INSERT INTO "accounts" VALUES(4,'admin','$argon2id$v=19$m=65536,t=3,p=4$gjseH+2szcHSq6ouVmfEcw$OIVzuxIF2n9yCd4V7hey3SpTkNlK8JnV1lQb8Dr1YYg',0,1798909930.34369);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0005');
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
INSERT INTO "check_answers" VALUES(1,1,1,1,'["nausea"]',0,NULL,1.79890992816101193425e+09);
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
INSERT INTO "checks" VALUES(1,'metformin',0,1,2,'0c54214be336a7d5','af605a040c7b2d5c 0c54214be336a7d5',1.7989099277886371613e+09,1.79890992785148024551e+09);
CREATE TABLE claims (
	post_id INTEGER NOT NULL, 
	annotator_id INTEGER NOT NULL, 
	expires_at FLOAT NOT NULL, 
	CONSTRAINT pk_claims PRIMARY KEY (post_id, annotator_id), 
	CONSTRAINT fk_claims_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotators (id) ON DELETE CASCADE, 
	CONSTRAINT fk_claims_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE
);
INSERT INTO "claims" VALUES(1,1,1.79891077993531775473e+09);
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
	CONSTRAINT fk_decisions_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE, 
	CONSTRAINT fk_decisions_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotators (id) ON DELETE CASCADE, 
	CONSTRAINT fk_decisions_target_id FOREIGN KEY(target_id) REFERENCES targets (id) ON DELETE CASCADE, 
	CONSTRAINT ck_decisions_answer CHECK (answer IN ('yes', 'no', 'unsure')), 
	CONSTRAINT fk_decisions_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE
);
INSERT INTO "decisions" VALUES(1,1,1,4,'yes','Asked @jo_anne84',1.79890986919638681418e+09,NULL);
CREATE TABLE events (
	id INTEGER NOT NULL, 
	created_at FLOAT NOT NULL, 
	actor TEXT NOT NULL, 
	action TEXT NOT NULL, 
	detail JSON NOT NULL, 
	CONSTRAINT pk_events PRIMARY KEY (id)
);
INSERT INTO "events" VALUES(1,1.79890986804411411289e+09,'local','imported','{"import_id": 1, "new_posts": 3, "known_posts": 0, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 2, "labels": 4, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0}');
INSERT INTO "events" VALUES(2,1.79890986946716237068e+09,'local','imported','{"import_id": 2, "new_posts": 2, "known_posts": 0, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0}');
INSERT INTO "events" VALUES(3,1.7989098698395693302e+09,'local','imported','{"import_id": 3, "new_posts": 0, "known_posts": 1, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 1, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0}');
INSERT INTO "events" VALUES(4,1.79890987042894363399e+09,'local','imported','{"import_id": 4, "new_posts": 0, "known_posts": 0, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 1, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0}');
INSERT INTO "events" VALUES(5,1.7989098740355529785e+09,'local','forgot a member','{"posts": 1, "labels": 0, "masked_posts": 0}');
INSERT INTO "events" VALUES(6,1.79890987914221096039e+09,'local','imported','{"import_id": 5, "new_posts": 0, "known_posts": 1, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0}');
INSERT INTO "events" VALUES(7,1.79890987931800365451e+09,'local','added a target','{"name": "dose_change", "title": "Dose change", "guideline": "Was a dose changed?"}');
INSERT INTO "events" VALUES(8,1.79890987932932138446e+09,'local','changed a setting','{"name": "overlap", "value": {"people": 2, "double_share": 0.0}}');
INSERT INTO "events" VALUES(9,1.7989098795752384663e+09,'local','retired a target','{"target": "dose_change", "retired": true}');
INSERT INTO "events" VALUES(10,1.79890988068305444718e+09,'local','loaded a reference','{"name": "table.csv"}');
INSERT INTO "events" VALUES(11,1.79890992789601349829e+09,'local','started a check','{"drug": "metformin", "seed": 0, "people": 1, "size": 2}');
INSERT INTO "events" VALUES(12,1.79890993034395694737e+09,'local','added an account','{"name": "ada", "role": "admin"}');
INSERT INTO "events" VALUES(13,1.79890993039589428903e+09,'local','added an account','{"name": "ann", "role": "annotator"}');
INSERT INTO "events" VALUES(14,1.79890993039725327487e+09,'local','invited','{"name": "ann"}');
CREATE TABLE forgotten_members (
	source_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	CONSTRAINT pk_forgotten_members PRIMARY KEY (source_id, "key"), 
	CONSTRAINT fk_forgotten_members_source_id FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE CASCADE
);
INSERT INTO "forgotten_members" VALUES(2,'69b3d03c2e5eb945a076f760');
INSERT INTO "forgotten_members" VALUES(2,'f525f96291394695e61426da');
CREATE TABLE forgotten_words (
	"key" TEXT NOT NULL, 
	words JSON NOT NULL, 
	CONSTRAINT pk_forgotten_words PRIMARY KEY ("key")
);
INSERT INTO "forgotten_words" VALUES('6bc0039debf069dd4492e720','["32cfde6eb94d760f98a4dec129b50c4c", 1]');
INSERT INTO "forgotten_words" VALUES('3a6a5c1ef9bbb6b606f31c9d','["53e882d1c515508ea8df1ce7cadf281f", 1]');
INSERT INTO "forgotten_words" VALUES('16ab4b242f0d15ad67569df3','[]');
INSERT INTO "forgotten_words" VALUES('0b1836325d63fa8623e15ea0','[]');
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
INSERT INTO "imports" VALUES(1,'records','local',1.79890986747479438784e+09,1,3,'{"import_id": 1, "new_posts": 3, "known_posts": 0, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 2, "labels": 4, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0, "sources": ["forum"], "files": [], "options": ""}',NULL,NULL);
INSERT INTO "imports" VALUES(2,'records','local',1.79890986922523283958e+09,4,5,'{"import_id": 2, "new_posts": 2, "known_posts": 0, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0, "sources": ["other"], "files": [], "options": ""}',NULL,NULL);
INSERT INTO "imports" VALUES(3,'records','local',1.79890986957245612148e+09,6,5,'{"import_id": 3, "new_posts": 0, "known_posts": 1, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 1, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0, "sources": ["forum"], "files": [], "options": ""}',NULL,NULL);
INSERT INTO "imports" VALUES(4,'members','local',1.79890987022916030882e+09,6,5,'{"import_id": 4, "new_posts": 0, "known_posts": 0, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 1, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0, "sources": ["forum"], "files": [], "options": ""}',NULL,NULL);
INSERT INTO "imports" VALUES(5,'records','local',1.79890987878055477137e+09,6,5,'{"import_id": 5, "new_posts": 0, "known_posts": 1, "differing_texts": 0, "updated_posts": 0, "updated_thanks": 0, "forgotten_posts": 0, "drug_tags": 0, "labels": 0, "conflicting_labels": 0, "spans": 0, "links": 0, "other_relations": 0, "decisions": 0, "problem_rows": 0, "sources": ["forum"], "files": [], "options": ""}',NULL,NULL);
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
INSERT INTO "labels" VALUES(1,1,1,1,'yes',NULL,NULL,NULL,1.79890986795061278346e+09,1);
INSERT INTO "labels" VALUES(2,1,1,2,'no',NULL,NULL,NULL,1.79890986795061445235e+09,1);
INSERT INTO "labels" VALUES(3,2,1,1,'unsure',NULL,NULL,NULL,1.79890986795061945911e+09,1);
INSERT INTO "labels" VALUES(4,2,2,1,'yes',NULL,NULL,NULL,1.79890986795062041278e+09,1);
INSERT INTO "labels" VALUES(5,2,3,2,'no',NULL,NULL,NULL,1798909879.39186,NULL);
INSERT INTO "labels" VALUES(6,2,3,2,'skip',NULL,NULL,NULL,1.7989098794480874538e+09,NULL);
INSERT INTO "labels" VALUES(7,2,3,2,NULL,NULL,NULL,NULL,1.7989098794903903007e+09,NULL);
INSERT INTO "labels" VALUES(8,2,3,2,'yes',NULL,NULL,NULL,1.79890987954107069973e+09,NULL);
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
	CONSTRAINT fk_links_to_span_id FOREIGN KEY(to_span_id) REFERENCES spans (id) ON DELETE CASCADE, 
	CONSTRAINT fk_links_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotators (id) ON DELETE CASCADE, 
	CONSTRAINT fk_links_from_span_id FOREIGN KEY(from_span_id) REFERENCES spans (id) ON DELETE CASCADE, 
	CONSTRAINT fk_links_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE
);
INSERT INTO "links" VALUES(1,1,2,1,1.79890986854901266094e+09,NULL,NULL);
INSERT INTO "links" VALUES(2,3,1,1,1.79890986869216632838e+09,NULL,NULL);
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
INSERT INTO "members" VALUES(1,1,'604b651aa6e5b4b243014d4b','slate-kestrel-1',NULL,'695add17cb4359442605a5aed8ead83a',1);
INSERT INTO "members" VALUES(2,1,'6fc64ecf7f58d4a40514df2d','ivory-quail-2',12,'dbc048c5321cf55a1d4495a448e9f928',1);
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
INSERT INTO "notes" VALUES(1,1,1,'Or the illness?',1,1.79890987971920251848e+09,NULL);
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
INSERT INTO "post_holdings" VALUES(3,1,'{"key": "-1", "thanks": 0, "thread": "None", "member": ["6fc64ecf7f58d4a40514df2d", "ivory-quail-2", "dbc048c5321cf55a1d4495a448e9f928", 1], "drugs": []}');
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
INSERT INTO "published" VALUES(5,5,4,3,'af605a040c7b2d5c');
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
INSERT INTO "reference_tables" VALUES(1,'table.csv','3bd0879b01155af8','local',1.79890988065611362456e+09);
CREATE TABLE settings (
	name TEXT NOT NULL, 
	value JSON NOT NULL, 
	CONSTRAINT pk_settings PRIMARY KEY (name)
);
INSERT INTO "settings" VALUES('pseudonym_key','"e7c32d3d21a13ee4987dea31638b32d896823c6d13229c84664d20eae37233ef"');
INSERT INTO "settings" VALUES('unfinished_erasure','false');
INSERT INTO "settings" VALUES('overlap','{"people": 2, "double_share": 0.0}');
CREATE TABLE sign_in_attempts (
	id INTEGER NOT NULL, 
	name_hash TEXT NOT NULL, 
	address TEXT NOT NULL, 
	created_at FLOAT NOT NULL, 
	CONSTRAINT pk_sign_in_attempts PRIMARY KEY (id)
);
INSERT INTO "sign_in_attempts" VALUES(1,'6382','',1.79890999914891552922e+09);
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
INSERT INTO "signal_reviews" VALUES(1,'metformin','muscle cramps','dismissed','One report.',1,'local',1.79890992748269486429e+09);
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
INSERT INTO "spans" VALUES(1,1,1,62,75,'effect',NULL,'drawn',1.79890986837311196329e+09,NULL,NULL);
INSERT INTO "spans" VALUES(2,1,1,37,46,'drug',NULL,'drawn',1.79890986844740438459e+09,NULL,NULL);
INSERT INTO "spans" VALUES(3,2,1,15,26,'coping_helped',NULL,'drawn',1.79890986866696310042e+09,NULL,NULL);
INSERT INTO "spans" VALUES(4,1,2,62,75,'effect',NULL,'drawn',1.79890986878126668928e+09,NULL,NULL);
INSERT INTO "spans" VALUES(5,1,2,20,36,'effect',NULL,'drawn',1.79890986887196183208e+09,NULL,NULL);
INSERT INTO "spans" VALUES(6,1,2,0,4,'drug',NULL,'rejected',1.79890986893636035913e+09,NULL,NULL);
INSERT INTO "spans" VALUES(7,1,2,83,87,'effect',NULL,'drawn',1.79890986902794528011e+09,1.79890986904853367807e+09,NULL);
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
INSERT INTO "tokens" VALUES('0a77a8a380703cad9a29713355106f0f552b8ef6af99e61545447e3713caae2c',1,'invitation',1.79951473039741492278e+09);
INSERT INTO "tokens" VALUES('49251b0951cb97a961dd41f0333c24320c33e31676640b9bc1bce880c58aae5d',4,'sign-in',1.80150199818243026729e+09);
CREATE TABLE word_edits (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	kind TEXT NOT NULL, 
	word TEXT NOT NULL, 
	concept TEXT, 
	edited_by TEXT NOT NULL, 
	created_at FLOAT NOT NULL
);
INSERT INTO "word_edits" VALUES(1,'effect','wobbly head','dizziness','local',1.79890988086779284472e+09);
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
CREATE INDEX ix_links_removed_at ON links (removed_at);
CREATE INDEX ix_links_to_span_id ON links (to_span_id);
CREATE INDEX ix_links_import_id ON links (import_id);
CREATE INDEX ix_link_holdings_import_id ON link_holdings (import_id);
CREATE INDEX ix_decisions_post_id ON decisions (post_id);
CREATE INDEX ix_decisions_import_id ON decisions (import_id);
CREATE INDEX ix_decision_holdings_import_id ON decision_holdings (import_id);
CREATE INDEX ix_check_members_member_id ON check_members (member_id);
CREATE INDEX ix_check_members_thread_id ON check_members (thread_id);
CREATE INDEX ix_check_members_check_id_position ON check_members (check_id, position);
CREATE INDEX ix_check_answers_check_member_id ON check_answers (check_member_id);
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
CREATE VIRTUAL TABLE post_search USING fts5(text, content = 'posts', content_rowid = 'id', tokenize = 'porter unicode61 remove_diacritics 2');
INSERT INTO post_search (post_search) VALUES ('rebuild');
COMMIT;
