package dev.redoubt.protocol.session;

import com.google.common.base.CharMatcher;
import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.acl.Denial;
import dev.redoubt.protocol.acl.DenialLog;
import dev.redoubt.protocol.acl.Users;
import dev.redoubt.protocol.auth.Gate;
import dev.redoubt.protocol.auth.Identity;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.resp.Reply;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code AUTH}, {@code HELLO}, and the rule for the names that clients give themselves. */
public final class Handshake {
  /** The release whose behaviour clients may count on. Several switch features on it. */
  public static final String REDIS_VERSION = "8.8.0";

  private static final CharMatcher VISIBLE = CharMatcher.inRange('!', '~');

  /** Labels are copied into {@code CLIENT LIST}, {@code SLOWLOG} and {@code ACL LOG}. */
  private static final int MAX_LABEL_BYTES = 4096;

  /** The client's side of a connection. */
  public interface Party {
    long id();

    Identity identity();

    /** Its line in {@code CLIENT LIST}, without the line's end. */
    String describe();

    void setName(String name);
  }

  private final Gate gate;
  private final String mode;
  private final Function<String, RuntimeException> refusal;

  /** {@code refusal} makes the exception that ends a command with the given error reply. */
  public Handshake(Gate gate, String mode, Function<String, RuntimeException> refusal) {
    this.gate = gate;
    this.mode = mode;
    this.refusal = refusal;
  }

  /** Answers {@code AUTH [username] password}. */
  public void auth(Party party, Args args, Reply reply) {
    if (args.count() > 3) {
      throw refusal.apply("ERR syntax error");
    }
    if (args.count() == 3) {
      signIn(party, args, args.get(1).toLatin1(), 2);
    } else if (gate.users().defaultUser().rights().needsNoPassword()) {
      throw refusal.apply(Gate.NO_PASSWORD_SET);
    } else {
      signIn(party, args, Users.DEFAULT, 1);
    }
    reply.ok();
  }

  /**
   * Answers {@code HELLO}, leaving {@code reply} in the protocol that was agreed.
   *
   * @param role null for a sentinel
   */
  public void hello(Party party, Args args, Reply reply, @Nullable String role) {
    boolean resp3 = args.count() > 1 ? asksForResp3(args.get(1)) : reply.isResp3();
    int userAt = 0;
    String name = null;
    int at = 2;
    while (at < args.count()) {
      if (args.get(at).is("AUTH") && at + 2 < args.count()) {
        userAt = at + 1;
        at += 3;
      } else if (args.get(at).is("SETNAME") && at + 1 < args.count()) {
        name = name(args.get(at + 1));
        at += 2;
      } else {
        throw refusal.apply("ERR Syntax error in HELLO option '" + args.get(at).toLatin1() + "'");
      }
    }
    if (userAt > 0) {
      signIn(party, args, args.get(userAt).toLatin1(), userAt + 1);
    }
    if (party.identity().mustSignIn()) {
      throw refusal.apply(
          "NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO"
              + " <proto> AUTH <user> <pass> option can be used to authenticate the client and"
              + " select the RESP protocol version at the same time");
    }
    if (name != null) {
      party.setName(name);
    }
    reply.useResp3(resp3);
    greet(party, reply, role);
  }

  /** Returns a client's name, if it is fit to be one. */
  public String name(Slice word) {
    return label(word, "Client names");
  }

  /** Returns a word that can stand in a line of {@code CLIENT LIST} without breaking it. */
  public String label(Slice word, String what) {
    if (word.length() > MAX_LABEL_BYTES) {
      throw refusal.apply("ERR " + what + " cannot be longer than " + MAX_LABEL_BYTES + " bytes.");
    }
    String label = word.toLatin1();
    if (!VISIBLE.matchesAllOf(label)) {
      throw refusal.apply(
          "ERR " + what + " cannot contain spaces, newlines or special characters.");
    }
    return label;
  }

  private void signIn(Party party, Args args, String user, int passwordAt) {
    if (!party.identity().signIn(user, args.get(passwordAt).toBytes())) {
      var denial = new Denial(Denial.Reason.AUTH, args.get(0).toLatin1());
      gate.denials().add(denial, DenialLog.Context.TOPLEVEL, user, party.describe());
      throw refusal.apply(Gate.WRONG_PASSWORD);
    }
  }

  private boolean asksForResp3(Slice word) {
    if (!Integers.isValid(word)) {
      throw refusal.apply("ERR Protocol version is not an integer or out of range");
    }
    long version = Integers.parse(word);
    if (version != 2 && version != 3) {
      throw refusal.apply("NOPROTO unsupported protocol version");
    }
    return version == 3;
  }

  private void greet(Party party, Reply reply, @Nullable String role) {
    reply.map(role == null ? 6 : 7);
    reply.bulk("server");
    reply.bulk("redis");
    reply.bulk("version");
    reply.bulk(REDIS_VERSION);
    reply.bulk("proto");
    reply.integer(reply.isResp3() ? 3 : 2);
    reply.bulk("id");
    reply.integer(party.id());
    reply.bulk("mode");
    reply.bulk(mode);
    if (role != null) {
      reply.bulk("role");
      reply.bulk(role);
    }
    reply.bulk("modules");
    reply.array(0);
  }
}
