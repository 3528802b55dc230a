package query

import "relaybay/pkg/guard/lexicon"

// functions sorts the functions of standard SQL, PostgreSQL and its common extensions, and any engine's that change something.
var functions = lexicon.Effects{
	Read: `count sum avg min max coalesce nullif cast now date round lower upper length greatest least extract concat concat_ws
		every any_value bit_and bit_or bit_xor bool_and bool_or string_agg xmlagg corr covar_pop covar_samp stddev stddev_pop
		stddev_samp variance var_pop var_samp mode median percentile_cont percentile_disc rank dense_rank percent_rank cume_dist
		row_number ntile lag lead first_value last_value nth_value grouping rollup cube range_agg range_intersect_agg first last
		abs cbrt ceil ceiling degrees erf erfc exp factorial floor gcd lcm ln log log10 min_scale pi pow power radians scale
		sign sqrt trim_scale trunc width_bucket random random_normal setseed acos acosd asin asind atan atand atan2 atan2d cos
		cosd cot cotd sin sind tan tand sinh cosh tanh asinh acosh atanh mod div ascii bit_count bit_length btrim casefold
		char_length character_length chr convert convert_from convert_to crc32 decode encode format get_bit get_byte initcap
		left lpad ltrim md5 normalize octet_length overlay parse_ident position quote_ident quote_literal quote_nullable repeat
		replace reverse right rpad rtrim set_bit set_byte sha1 sha224 sha256 sha384 sha512 split_part starts_with
		string_to_array string_to_table strpos substr substring translate trim unistr hashtext hashtextextended to_ascii to_bin
		to_char to_date to_hex to_json to_jsonb to_number to_oct to_timestamp to_tsquery to_tsvector age clock_timestamp
		current_date current_time current_timestamp date_add date_bin date_part date_subtract date_trunc isfinite justify_days
		justify_hours justify_interval localtime localtimestamp make_date make_interval make_time make_timestamp
		make_timestamptz statement_timestamp timeofday timezone transaction_timestamp array_agg array_append array_cat
		array_dims array_fill array_length array_lower array_ndims array_position array_positions array_prepend array_remove
		array_replace array_reverse array_sample array_shuffle array_sort array_to_json array_to_string array_to_tsvector
		array_upper cardinality trim_array unnest generate_series generate_subscripts row_to_json json jsonb num_nulls
		num_nonnulls enum_first enum_last enum_range isempty lower_inc upper_inc lower_inf upper_inf range_merge multirange
		daterange tsrange tstzrange int4range int8range numrange area center diameter height width radius npoints point box
		circle line lseg path polygon abbrev broadcast family host hostmask masklen netmask network set_masklen inet cidr
		plainto_tsquery phraseto_tsquery websearch_to_tsquery setweight strip numnode querytree tsvector_to_array
		gen_random_uuid uuidv4 uuidv7 uuid_extract_timestamp uuid_generate_v1 uuid_generate_v4 uuid_generate_v5 currval lastval
		xmlcomment xmlconcat xmlelement xmlattributes xmlforest xmlparse xmlserialize xmltable xmlexists xpath xpath_exists
		bigint bit bool boolean char character decimal double float float4 float8 int int2 int4 int8 integer name nchar numeric
		nvarchar oid real regclass smallint text time timestamp timestamptz timetz uuid varbinary varchar varying datetime
		datetime2 vector system bernoulli repeatable current_catalog current_database current_query current_schema
		current_schemas current_setting set_config current_user session_user user version inet_client_addr inet_client_port
		inet_server_addr inet_server_port format_type col_description obj_description shobj_description row_security_active
		acldefault aclexplode oidvectortypes mxid_age pg_backend_pid pg_blocking_pids pg_safe_snapshot_blocking_pids
		pg_conf_load_time pg_postmaster_start_time pg_my_temp_schema pg_jit_available pg_listening_channels
		pg_notification_queue_usage pg_trigger_depth pg_has_role pg_typeof pg_collation_for pg_client_encoding
		pg_encoding_to_char pg_char_to_encoding pg_options_to_table pg_describe_object pg_identify_object pg_input_is_valid
		pg_config pg_column_size pg_column_compression pg_database_size pg_indexes_size pg_relation_size pg_size_bytes
		pg_size_pretty pg_table_size pg_tablespace_size pg_tablespace_location pg_tablespace_databases pg_total_relation_size
		pg_relation_filenode pg_relation_filepath pg_filenode_relation pg_table_is_visible pg_type_is_visible
		pg_function_is_visible pg_sequence_last_value pg_lock_status pg_wal_lsn_diff pg_walfile_name pg_walfile_name_offset
		pg_xact_commit_timestamp pg_xact_status pg_visible_in_snapshot pg_read_file pg_read_binary_file pg_stat_file pg_sleep
		pg_sleep_for pg_sleep_until pg_stat_statements pg_stat_clear_snapshot pg_logical_slot_peek_changes
		pg_available_extensions pg_timezone_names pg_show_all_settings pg_export_snapshot lo_get pgstattuple pgstattuple_approx
		pgstatindex similarity word_similarity levenshtein soundex metaphone unaccent digest hmac crypt gen_salt
		gen_random_bytes pgp_sym_decrypt pgp_sym_encrypt crosstab hstore akeys avals each nlevel subpath uid jwt time_bucket
		time_bucket_gapfill locf hypertable_size approximate_row_count show_chunks vector_dims cosine_distance l2_distance`,
	Write: `nextval setval pg_terminate_backend pg_cancel_backend pg_reload_conf pg_rotate_logfile pg_switch_wal pg_promote
		pg_notify pg_backup_start pg_backup_stop pg_start_backup pg_stop_backup pg_wal_replay_pause pg_wal_replay_resume
		pg_stat_statements_reset pg_logical_emit_message pg_logical_slot_get_changes pg_logical_slot_get_binary_changes
		pg_replication_slot_advance pg_prewarm lo_create lo_creat lo_import lo_export lo_from_bytea lo_put lowrite
		create_hypertable get_lock release_lock`,
	Unknown: "query_to_xml query_to_xmlschema query_to_xml_and_xmlschema ts_stat ts_rewrite",
	Destroy: "lo_unlink lo_truncate lo_truncate64 pg_drop_replication_slot pg_replication_origin_drop drop_chunks dropgeometrytable",
}

// functionFamilies sorts functions by how their names start.
var functionFamilies = lexicon.Effects{
	Read: `json_ jsonb_ regexp_ regr_ ts_ st_ to_reg approx_ txid_ pg_get_ pg_stat_get_ pg_ls_ pg_is_ pg_last_ pg_current_
		pg_control_ pg_partition_ pg_index_ pg_snapshot_ pg_buffercache_pages pg_buffercache_summary has_any_column_priv
		has_column_priv has_database_priv has_function_priv has_schema_priv has_sequence_priv has_table_priv has_tablespace_priv
		has_type_priv has_language_priv has_server_priv`,
	Write: "pg_stat_reset pg_create_ pg_copy_ pg_advisory_ pg_try_advisory_ pg_replication_origin_",
}

// otherEnginesFunctions are the pure functions of MySQL, SQL Server, SQLite, Snowflake, BigQuery, ClickHouse and CQL.
const otherEnginesFunctions lexicon.Set = `ifnull isnull if iif iff nvl nvl2 zeroifnull group_concat listagg std total bin conv
	elt field find_in_set from_base64 to_base64 hex unhex insert instr lcase ucase locate mid oct ord quote space strcmp
	substring_index match charset collation log2 rand truncate sha sha2 aes_decrypt aes_encrypt compress uncompress uuid_short
	uuid_to_bin bin_to_uuid is_uuid inet_aton inet_ntoa inet6_aton inet6_ntoa adddate addtime convert_tz curdate curtime
	date_format date_sub datediff day dayname dayofmonth dayofweek dayofyear from_days from_unixtime hour last_day makedate
	maketime microsecond minute month monthname period_add period_diff quarter sec_to_time second str_to_date subdate subtime
	sysdate time_format time_to_sec timediff timestampadd timestampdiff to_days to_seconds unix_timestamp utc_date utc_time
	utc_timestamp week weekday weekofyear year yearweek database schema connection_id found_rows row_count last_insert_id
	current_role system_user sleep benchmark format_bytes format_pico_time is_free_lock is_used_lock gtid_subtract load_file
	index key partition member of getdate getutcdate sysdatetime sysutcdatetime dateadd datepart datename datetrunc
	datefromparts eomonth len datalength charindex patindex stuff replicate str quotename string_split try_cast try_convert
	try_parse parse choose isnumeric isdate isjson openjson newid count_big checksum hashbytes stdev db_name db_id object_id
	object_name object_definition object_schema_name schema_name col_name type_name user_name suser_name suser_sname host_name
	serverproperty databasepropertyex objectproperty scope_identity ident_current dm_exec_sql_text dm_exec_query_plan
	dm_db_index_physical_stats strftime julianday unixepoch printf typeof unicode glob randomblob changes last_insert_rowid
	sqlite_version pragma_table_info safe_cast safe_divide countif count_if struct offset ordinal safe_offset date_diff
	datetime_diff timestamp_diff timestamp_add timestamp_sub timestamp_trunc datetime_add datetime_sub datetime_trunc
	timestamp_millis timestamp_micros timestamp_seconds unix_seconds unix_millis current_datetime format_date format_datetime
	format_timestamp parse_date parse_datetime parse_timestamp generate_array generate_date_array generate_uuid split ends_with
	contains contains_substr to_json_string logical_and logical_or farm_fingerprint max_by min_by string array_concat array_size
	array_contains array_construct object_construct parse_json flatten div0 to_varchar to_decimal to_time to_timestamp_ntz
	try_to_date try_to_number convert_timezone current_account current_version current_warehouse current_region get_ddl
	result_scan last_query_id query_history identifier hash ratio_to_report uniq quantile quantiles any today yesterday numbers
	tuple map has empty notempty uptime hostname bar now64 domain token ttl writetime totimestamp todate tojson mintimeuuid
	maxtimeuuid`
