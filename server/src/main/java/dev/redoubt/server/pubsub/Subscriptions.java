package dev.redoubt.server.pubsub;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.acl.Rights;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.KeyMap;
import dev.redoubt.server.engine.Listening;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What one client subscribes to. */
final class Subscriptions implements Client.Attachment {
  private final Broker broker;
  private final Client client;
  private final Map<Topic, Set<KeyMap.Item<Set<Client>>>> joined = new EnumMap<>(Topic.class);

  private Subscriptions(Broker broker, Client client) {
    this.broker = broker;
    this.client = client;
  }

  static Subscriptions of(Client client, Broker broker) {
    Subscriptions subscriptions = client.attachment(Subscriptions.class);
    if (subscriptions == null) {
      subscriptions = new Subscriptions(broker, client);
      client.attach(subscriptions);
    }
    return subscriptions;
  }

  /** What a confirmation tells. Shard channels are counted apart from the other two kinds. */
  int count(Topic topic) {
    Listening counts = client.listening();
    return topic == Topic.SHARD_CHANNEL ? counts.shardChannels : counts.channels + counts.patterns;
  }

  /** A copy, oldest first. */
  List<KeyMap.Item<Set<Client>>> all(Topic topic) {
    return List.copyOf(joined(topic));
  }

  void add(Topic topic, Slice name) {
    var audience = broker.audiences(topic).findOrAdd(0, name);
    audience.value().add(client);
    if (joined(topic).add(audience)) {
      client.footprint().addName(name);
    }
    recount();
  }

  void remove(Topic topic, Slice name) {
    var audience = broker.audiences(topic).find(0, name);
    if (audience != null && joined(topic).remove(audience)) {
      client.footprint().removeName(name);
      audience.value().remove(client);
      if (audience.value().isEmpty()) {
        broker.audiences(topic).remove(audience);
      }
      if (joined(topic).isEmpty()) {
        joined.remove(topic); // Its table would stay as large as it has ever been.
      }
      recount();
    }
  }

  @Override
  public boolean isWithin(Rights rights) {
    return Stream.of(Topic.values())
        .allMatch(
            topic ->
                joined(topic).stream()
                    .allMatch(it -> rights.mayHear(it.name(), topic == Topic.PATTERN)));
  }

  @Override
  public void detached() {
    for (Topic topic : Topic.values()) {
      all(topic).forEach(audience -> remove(topic, audience.name()));
    }
  }

  private Set<KeyMap.Item<Set<Client>>> joined(Topic topic) {
    return joined.computeIfAbsent(topic, _ -> new LinkedHashSet<>());
  }

  private void recount() {
    Listening counts = client.listening();
    broker.subscribers -= counts.isSubscribed() ? 1 : 0;
    counts.channels = joined(Topic.CHANNEL).size();
    counts.patterns = joined(Topic.PATTERN).size();
    counts.shardChannels = joined(Topic.SHARD_CHANNEL).size();
    broker.subscribers += counts.isSubscribed() ? 1 : 0;
  }
}
