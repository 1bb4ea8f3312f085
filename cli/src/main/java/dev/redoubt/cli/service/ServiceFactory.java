package dev.redoubt.cli.service;

import dev.redoubt.protocol.Service;
import io.micronaut.context.annotation.Bean;
import io.micronaut.context.annotation.Factory;
import jakarta.inject.Singleton;

/** Makes the process's service a bean, which closes with the context. */
@Factory
final class ServiceFactory {
  /** Starts the node or sentinel that the command line asked for. */
  interface Starter {
    Service start();
  }

  @Singleton
  @Bean(preDestroy = "close")
  Service service(Starter starter) {
    return starter.start();
  }
}
