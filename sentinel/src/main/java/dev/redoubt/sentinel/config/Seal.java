package dev.redoubt.sentinel.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.config.PrivateFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts the passwords that a sentinel must remember. The key is made when it is first needed,
 * and lies beside the state folder, so that a copy of the folder gives none away.
 */
final class Seal {
  private static final int KEY_BYTES = 32;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Path keyFile;

  Seal(Path folder) {
    keyFile = folder.resolveSibling(folder.getFileName() + ".key");
  }

  /** Throws {@link UncheckedIOException} if there can be no key. */
  String close(String secret) {
    byte[] nonce = random(NONCE_BYTES);
    try {
      if (!Files.exists(keyFile)) {
        PrivateFile.replace(keyFile, random(KEY_BYTES));
      }
      byte[] sealed = cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(secret.getBytes(UTF_8));
      return HexFormat.of().formatHex(nonce) + HexFormat.of().formatHex(sealed);
    } catch (IOException | GeneralSecurityException e) {
      throw new UncheckedIOException("cannot use " + keyFile, new IOException(e));
    }
  }

  /** Throws {@link StartupException} if the key is not the one that closed it. */
  String open(String sealed) {
    try {
      byte[] bytes = HexFormat.of().parseHex(sealed);
      Cipher cipher = cipher(Cipher.DECRYPT_MODE, bytes);
      return new String(cipher.doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES), UTF_8);
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new StartupException(
          "a password that was set at run time needs its key, "
              + keyFile
              + "; restore that, or delete config.edits to go by the config file alone",
          e);
    }
  }

  private Cipher cipher(int mode, byte[] nonce) throws IOException, GeneralSecurityException {
    byte[] key = Files.readAllBytes(keyFile);
    if (key.length != KEY_BYTES) {
      throw new IOException("it is no key");
    }
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(TAG_BITS, nonce, 0, NONCE_BYTES));
    return cipher;
  }

  private static byte[] random(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return bytes;
  }
}
