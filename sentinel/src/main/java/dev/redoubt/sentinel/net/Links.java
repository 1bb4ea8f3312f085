package dev.redoubt.sentinel.net;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.ControlLink;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** One link to each of a changing set of addresses. */
final class Links<Q, R> {
  private final Map<Endpoint, ControlLink<Q, R>> links = new HashMap<>();
  private final Function<Endpoint, ControlLink<Q, R>> opener;

  Links(Function<Endpoint, ControlLink<Q, R>> opener) {
    this.opener = opener;
  }

  void keepOnly(Set<Endpoint> wanted) {
    for (Endpoint address : wanted) {
      links.computeIfAbsent(address, opener);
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

  void send(Endpoint address, Q message) {
    ControlLink<Q, R> link = links.get(address);
    if (link != null) {
      link.send(message);
    }
  }
}
