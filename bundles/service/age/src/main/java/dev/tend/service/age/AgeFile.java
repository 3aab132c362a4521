package dev.tend.service.age;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.exceptionfactory.jagged.FileKey;
import com.exceptionfactory.jagged.RecipientStanza;
import com.exceptionfactory.jagged.RecipientStanzaReader;
import com.exceptionfactory.jagged.UnsupportedRecipientStanzaException;
import com.exceptionfactory.jagged.framework.stream.StandardDecryptingChannelFactory;
import com.exceptionfactory.jagged.framework.stream.StandardEncryptingChannelFactory;
import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.control.spi.SecretService;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A well-formed file in the age format, which a key of the type X25519 may open. */
final class AgeFile {
  /** The largest secret fits, also with armor and CRLF. */
  static final int MAX_MEBIBYTES = 24;

  private static final String VERSION = "age-encryption.org/v1";
  private static final String BEFORE_MAC = "\n--- ";
  private static final int MAC_LINE_BYTES = 44;
  private static final int NONCE_BYTES = 16;
  private static final int TAG_BYTES = 16;
  private static final int CHUNK_BYTES = (64 << 10) + TAG_BYTES;

  private final String name;
  private final byte[] binary;
  private final boolean armored;
  private final List<RecipientStanza> stanzas = new ArrayList<>();

  private AgeFile(String name, byte[] binary, boolean armored) {
    this.name = name;
    this.binary = binary;
    this.armored = armored;
  }

  /** Checks all that can be checked without a key. */
  static AgeFile parse(String name, byte[] content) throws Failure {
    if (content.length > MAX_MEBIBYTES << 20) {
      throw tooLarge(name);
    }
    boolean armored = !startOf(content).startsWith("age-encryption.org/");
    byte[] binary = armored ? Armor.unwrap(name, KeyText.decode(content)) : content;
    AgeFile file = new AgeFile(name, binary, armored);
    file.readHeader();
    file.checkLength();
    file.checkRecipientTypes();
    return file;
  }

  /**
   * Whether the content is meant as an age file, even if it is damaged or has a merge conflict. A
   * file of SOPS has armor too, among other text that must not be lost.
   */
  static boolean looksEncrypted(byte[] content) {
    String text = KeyText.decode(content).strip();
    return startOf(content).startsWith(VERSION)
        || text.startsWith(Armor.BEGIN)
        || (text.startsWith("<<<<<<< ") && text.contains(Armor.BEGIN));
  }

  /** The part of a file in which Jagged looks for the header. */
  private static String startOf(byte[] content) {
    return new String(content, 0, Math.min(content.length, CHUNK_BYTES), ISO_8859_1);
  }

  /**
   * Jagged shows a header only to the readers of keys, so this one takes notes and opens nothing.
   */
  private void readHeader() throws Failure {
    if (startOf(binary).startsWith(VERSION + "\r\n")) {
      throw damaged(name, "it is binary, and its line endings were converted as if it were text");
    }
    RecipientStanzaReader noting =
        found -> {
          found.forEach(stanzas::add);
          throw new UnsupportedRecipientStanzaException("only the header is wanted");
        };
    try {
      open(noting).close();
    } catch (GeneralSecurityException | IOException | RuntimeException _) {
      if (stanzas.isEmpty()) {
        throw damaged(name, "its header is cut short, or is not that of " + VERSION);
      }
    }
  }

  private void checkLength() throws Failure {
    int header = startOf(binary).indexOf(BEFORE_MAC) + BEFORE_MAC.length() + MAC_LINE_BYTES;
    int chunks = binary.length - header - NONCE_BYTES;
    int last = chunks % CHUNK_BYTES;
    if (chunks < TAG_BYTES || (last > 0 && last < TAG_BYTES)) {
      throw damaged(name, "it is cut short");
    } else if (chunks - TAG_BYTES * Math.ceilDiv(chunks, CHUNK_BYTES) > SecretService.MAX_BYTES) {
      throw tooLarge(name);
    }
  }

  private void checkRecipientTypes() throws Failure {
    List<String> types = stanzas.stream().map(RecipientStanza::getType).toList();
    if (!types.contains("X25519")) {
      throw new Failure(
          "%s is encrypted %s, which Tend cannot use; pipe age --decrypt into tend secret encrypt"
              .formatted(
                  name,
                  types.contains("scrypt") ? "with a passphrase" : "only to SSH or plugin keys"));
    }
  }

  boolean isArmored() {
    return armored;
  }

  /** Gives nothing if none of the keys is among the file's recipients. */
  Optional<Bytes> decrypt(List<Identity> identities) throws Failure {
    for (Identity identity : identities) {
      try {
        FileKey key = identity.reader().getFileKey(stanzas);
        return Optional.of(decrypt(key));
      } catch (GeneralSecurityException _) {
        // The file is not for this key, and may be for the next.
      }
    }
    return Optional.empty();
  }

  private Bytes decrypt(FileKey key) throws Failure {
    try (InputStream clear = open(_ -> key)) {
      return Bytes.copyOf(clear.readAllBytes());
    } catch (GeneralSecurityException | IOException | RuntimeException _) {
      throw damaged(name, "it was changed or cut short after it was encrypted");
    }
  }

  private InputStream open(RecipientStanzaReader reader)
      throws GeneralSecurityException, IOException {
    return Channels.newInputStream(
        new StandardDecryptingChannelFactory()
            .newDecryptingChannel(
                Channels.newChannel(new ByteArrayInputStream(binary)), List.of(reader)));
  }

  static Bytes encrypt(Bytes secret, List<Recipient> recipients, boolean armored) throws Failure {
    ByteArrayOutputStream binary = new ByteArrayOutputStream();
    try (OutputStream clear =
        Channels.newOutputStream(
            new StandardEncryptingChannelFactory()
                .newEncryptingChannel(
                    Channels.newChannel(binary),
                    recipients.stream().map(Recipient::writer).toList()))) {
      clear.write(secret.toArray());
    } catch (GeneralSecurityException | IOException e) {
      throw new Failure("cannot encrypt: " + e.getMessage() + "; check the list of recipients");
    }
    return Bytes.copyOf(armored ? Armor.wrap(binary.toByteArray()) : binary.toByteArray());
  }

  static Failure damaged(String name, String how) {
    return new Failure(name + " is damaged: " + how + "; restore it, or encrypt the secret again");
  }

  private static Failure tooLarge(String name) {
    return new Failure(name + " holds more than 16 MiB, the limit for a secret; split it");
  }
}
