package dev.redoubt.protocol.acl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.config.PrivateFile;
import dev.redoubt.protocol.config.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@code aclfile}: a user a line. As in Redis, quotes are ordinary characters in it. */
final class AclFile {
  private static final Logger LOG = LoggerFactory.getLogger(AclFile.class);

  private final Path path;

  AclFile(Path path) {
    this.path = path;
  }

  List<UserLine> read() {
    String name = UserLine.latin1(path.toString());
    List<UserLine> users = new ArrayList<>();
    int number = 0;
    try {
      for (String line : TextFile.lines(path)) {
        String origin = name + ":" + ++number;
        List<String> words = Rules.split(line);
        if (words.isEmpty() || words.getFirst().startsWith("#")) {
          continue;
        }
        if (!Ascii.equalsIgnoreCase(words.getFirst(), "user")) {
          throw new AclException(origin + " should start with user keyword");
        }
        users.add(new UserLine(origin, words.subList(1, words.size())));
      }
    } catch (IOException e) {
      throw new AclException(
          "Error loading ACLs, opening file '" + name + "': " + TextFile.reason(e));
    }
    return users;
  }

  void write(List<String> lines) {
    try {
      byte[] content = (String.join("\n", lines) + "\n").getBytes(ISO_8859_1);
      PrivateFile.replace(Files.exists(path) ? path.toRealPath() : path, content);
    } catch (IOException e) {
      LOG.warn("Cannot save the users in {}: {}", path, TextFile.reason(e));
      throw new AclException(
          "There was an error trying to save the ACLs. Please check the server logs for more"
              + " information");
    }
  }
}
