package dev.redoubt.server.pubsub;

import dev.redoubt.bytes.Glob;
import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.KeyMap;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Knows who subscribes to what, and posts messages to them. */
public final class Broker {
  private static final int KEPT_BYTES = 4096;

  /** How many clients subscribe to anything. */
  int subscribers;

  private final Map<Topic, KeyMap<Set<Client>>> audiences = new EnumMap<>(Topic.class);

  /** A message is encoded once for its whole audience. */
  private final Reply body = new Reply();

  public Broker() {
    for (Topic topic : Topic.values()) {
      audiences.put(topic, new KeyMap<>(LinkedHashSet::new));
    }
  }

  /** The names of one kind that have subscribers. They are all in space 0. */
  KeyMap<Set<Client>> audiences(Topic topic) {
    return Objects.requireNonNull(audiences.get(topic));
  }

  /** Whether anything that is {@linkplain #publish published} could reach someone. */
  boolean hasAudience() {
    return !audiences(Topic.CHANNEL).isEmpty() || !audiences(Topic.PATTERN).isEmpty();
  }

  /** Says how many deliveries there were. A client may get it more than once, through patterns. */
  int publish(Slice channel, Slice message) {
    int deliveries = publish(Topic.CHANNEL, channel, message);
    for (var pattern : audiences(Topic.PATTERN).items()) {
      if (Glob.surelyMatches(pattern.name(), channel)) {
        body.array(4);
        body.bulk(Topic.PATTERN.label);
        body.bulk(pattern.name());
        deliveries += post(pattern.value(), channel, message);
      }
    }
    return deliveries;
  }

  /** Only to those who named the channel itself. */
  int publish(Topic topic, Slice channel, Slice message) {
    var audience = audiences(topic).find(0, channel);
    if (audience == null) {
      return 0;
    }
    body.array(3);
    body.bulk(topic.label);
    return post(audience.value(), channel, message);
  }

  private int post(Set<Client> audience, Slice channel, Slice message) {
    body.bulk(channel);
    body.bulk(message);
    NativeBuffer encoded = body.buffer();
    for (Client client : audience) {
      if (client.takesPosts(encoded.size())) {
        client.post().push(body);
      }
    }
    encoded.reset(KEPT_BYTES);
    return audience.size();
  }
}
