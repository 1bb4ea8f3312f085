package dev.redoubt.server.scripting;

import dev.redoubt.protocol.session.InfoReport;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.Engine;

/** Gives a node its scripts and functions. */
public final class Scripting {
  private Scripting() {}

  public static void install(Engine engine) {
    Execution execution = new Execution(engine.settings());
    RedisTable redis = new RedisTable(new CommandBridge(engine, execution), execution);
    ScriptCache scripts = new ScriptCache();
    FunctionRegistry functions = new FunctionRegistry(redis, execution);
    engine.keyspace().keepLibrariesIn(functions);

    CommandFamily family = engine.commands().family("scripting", Category.SCRIPTING);
    new EvalCommands(scripts, redis, execution).declare(family);
    new FunctionCommands(functions, execution).declare(family);

    engine
        .info()
        .add(
            InfoReport.Section.MEMORY,
            fields -> {
              fields.put("number_of_cached_scripts", scripts.size());
              fields.put("number_of_functions", functions.functionCount());
              fields.put("number_of_libraries", functions.libraries().size());
            });
    engine
        .info()
        .add(InfoReport.Section.STATS, fields -> fields.put("evicted_scripts", scripts.evicted()));
  }
}
