package dev.redoubt.it.libraries;

import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import java.io.IOException;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** Fills {@link Server} parameters with one node for the whole run, emptied after each test. */
final class SharedNode extends TypeBasedParameterResolver<Server> implements AfterEachCallback {
  @Override
  public Server resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return running(context).node();
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    Running running = running(context);
    running.processes().afterEach(context);
    running.node().call("FLUSHALL");
  }

  private static Running running(ExtensionContext context) {
    ExtensionContext run = context.getRoot();
    return run.getStore(Namespace.GLOBAL)
        .computeIfAbsent(Running.class, _ -> Running.start(run), Running.class);
  }

  private record Running(ExtensionContext run, Processes processes, Server node)
      implements AutoCloseable {
    static Running start(ExtensionContext run) {
      var processes = new Processes();
      processes.beforeAll(run);
      return new Running(run, processes, processes.quickNode());
    }

    @Override
    public void close() throws IOException {
      processes.afterAll(run);
    }
  }
}
