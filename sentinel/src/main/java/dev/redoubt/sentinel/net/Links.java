package dev.redoubt.sentinel.net;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.auth.Credentials;
import dev.redoubt.protocol.control.ControlLink;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/** One link to each of a changing set of addresses. */
final class Links<Q, R> {
  private final Map<Endpoint, ControlLink<Q, R>> links = new HashMap<>();
  private final BiFunction<Endpoint, Credentials, ControlLink<Q, R>> opener;
  private Credentials credentials;

  Links(Credentials credentials, BiFunction<Endpoint, Credentials, ControlLink<Q, R>> opener) {
    this.credentials = credentials;
    this.opener = opener;
  }

  void keepOnly(Set<Endpoint> wanted) {
    for (Endpoint address : wanted) {
      links.computeIfAbsent(address, _ -> opener.apply(address, credentials));
    }
    if (links.size() > wanted.size()) {
      links.forEach(
          (address, link) -> {
            if (!wanted.contains(address)) {
              link.close();
            }
          });
      links.keySet().retainAll(wanted);
    }
  }

  void present(Credentials next) {
    credentials = next;
    links.values().forEach(link -> link.present(next));
  }

  void send(Endpoint address, Q message) {
    ControlLink<Q, R> link = links.get(address);
    if (link != null) {
      link.send(message);
    }
  }
}
