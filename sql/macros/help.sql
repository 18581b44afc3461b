-- This dataset's tables and macros, with what each gives: from help().
create macro help() as table
    with everything as (
        select database_name, schema_name, 'table' as kind, table_name as name, comment
        from duckdb_tables()
        union all
        select database_name, schema_name, 'table', view_name, comment
        from duckdb_views()
        union all
        select database_name, schema_name, 'macro', function_name, comment
        from duckdb_functions()
    )

    select name, kind, comment as description
    from everything
    where database_name in (current_database(), 'temp') and schema_name = 'main'
        and comment is not null
    order by kind desc, name;
