package dev.tend.service.age;

import com.exceptionfactory.jagged.RecipientStanzaWriter;
import com.exceptionfactory.jagged.x25519.X25519RecipientStanzaWriterFactory;
import dev.tend.api.Failure;
import java.security.GeneralSecurityException;

/** A public key, ready to be encrypted to. */
record Recipient(String publicKey, RecipientStanzaWriter writer) {
  /** The failure starts with the place, and quotes nothing of the text, which may be private. */
  static Recipient parse(String text, String place) throws Failure {
    if (!text.matches("age1[^1\\s]+")) {
      throw new Failure(place + ": " + whatElseItIs(text));
    }
    try {
      return new Recipient(text, X25519RecipientStanzaWriterFactory.newRecipientStanzaWriter(text));
    } catch (GeneralSecurityException | RuntimeException _) {
      throw new Failure(place + ": this public key is mistyped or cut short; copy it again");
    }
  }

  private static String whatElseItIs(String text) {
    if (text.startsWith("AGE-")) {
      return "this is a private key; take it out, and list the public one, age1...";
    } else if (text.matches("age1\\S+\\s.*")) {
      return "a key must be alone on its line; put a comment on a line of its own, after #";
    } else if (text.matches("(ssh-|age1[a-z]{1,20}1).*")) {
      return "Tend takes no SSH, plugin or post-quantum keys; make a key with tend secret keygen";
    } else if (text.startsWith("<<<<<<<")) {
      return "the list has a merge conflict; resolve it";
    }
    return "this is neither a comment nor a public key, as tend secret keygen prints one";
  }
}
