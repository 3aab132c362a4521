package dev.tend.service.age;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.exceptionfactory.jagged.RecipientStanzaReader;
import com.exceptionfactory.jagged.x25519.X25519KeyFactory;
import com.exceptionfactory.jagged.x25519.X25519RecipientStanzaReaderFactory;
import dev.tend.api.Failure;
import java.security.GeneralSecurityException;
import javax.crypto.spec.SecretKeySpec;

/** A private key, ready to open files. */
record Identity(String publicKey, RecipientStanzaReader reader) {
  /** The failure starts with the place, and quotes nothing of the text. */
  static Identity parse(String text, String place) throws Failure {
    if (!text.startsWith("AGE-SECRET-KEY-1")) {
      throw new Failure(place + ": " + whatElseItIs(text));
    }
    try {
      RecipientStanzaReader reader =
          X25519RecipientStanzaReaderFactory.newRecipientStanzaReader(text);
      SecretKeySpec key = new SecretKeySpec(text.getBytes(US_ASCII), "X25519");
      return new Identity(new X25519KeyFactory().translateKey(key).toString(), reader);
    } catch (GeneralSecurityException | RuntimeException _) {
      throw new Failure(place + ": this private key is mistyped or cut short; copy it again");
    }
  }

  private static String whatElseItIs(String text) {
    if (text.startsWith("age1")) {
      return "this is a public key; name the file that has the private one, AGE-SECRET-KEY-1...";
    } else if (text.startsWith("age-encryption.org/") || text.startsWith("-----BEGIN AGE")) {
      return "this identity is itself encrypted; give it as --identity <(age --decrypt FILE)";
    } else if (text.startsWith("-----BEGIN") || text.startsWith("AGE-")) {
      return "Tend takes no SSH, plugin or post-quantum keys; make a key with tend secret keygen";
    }
    return "this is neither a comment nor a private key, which starts with AGE-SECRET-KEY-1";
  }
}
