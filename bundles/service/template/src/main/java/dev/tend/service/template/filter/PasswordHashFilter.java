package dev.tend.service.template.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.TemplateException;
import java.util.HexFormat;
import org.apache.commons.codec.digest.Md5Crypt;
import org.apache.commons.codec.digest.Sha2Crypt;
import org.springframework.security.crypto.bcrypt.BCrypt;

/** The filter {@code password_hash}, with the defaults that Ansible takes from Passlib. */
final class PasswordHashFilter {
  static final String NAMES = "password_hash";

  private static final int MAX_PASSWORD_BYTES = 4096;
  private static final int UNSTATED_ROUNDS = 5000;

  private PasswordHashFilter() {}

  static Object apply(Invocation call) {
    String type = call.optionalText("hashtype", "sha512");
    Object givenSalt = call.unlessNone("salt");
    // The size matters only to a random salt.
    call.optional("salt_size");
    Object givenRounds = call.unlessNone("rounds");
    Object ident = call.unlessNone("ident");
    String salt = givenSalt == null ? "" : Conversions.toText(givenSalt);
    long rounds = givenRounds == null ? 0 : Conversions.toLong(givenRounds);
    byte[] password = call.text().getBytes(UTF_8);
    if (salt.isEmpty()) {
      throw new TemplateException(
          "without a salt, password_hash would differ at each load; give one, as in"
              + " password_hash('sha512', (facts.hostname | hash('sha256'))[:16])");
    } else if (password.length > MAX_PASSWORD_BYTES || call.text().indexOf(0) >= 0) {
      throw new TemplateException("a password has at most 4,096 bytes, and no NUL");
    }
    String setting =
        switch (type) {
          case "sha512", "sha512_crypt" -> "$6$" + shaSetting(call, salt, rounds, 656_000);
          case "sha256", "sha256_crypt" -> "$5$" + shaSetting(call, salt, rounds, 535_000);
          case "md5", "md5_crypt" -> "$1$" + md5Setting(call, salt, rounds);
          case "apr_md5_crypt" -> "$apr1$" + md5Setting(call, salt, rounds);
          case "bcrypt", "blowfish" ->
              bcryptSetting(
                  call, password, salt, rounds, ident == null ? "2b" : Conversions.toText(ident));
          default ->
              throw new TemplateException(
                  "password_hash knows sha512, sha256, bcrypt, md5 and apr_md5_crypt");
        };
    byte[] request = (setting + "$" + call.text()).getBytes(UTF_8);
    String key = HexFormat.of().formatHex(EncodingFilters.digest("sha256").digest(request));
    String hash = RecentHashes.get(key);
    if (hash == null && call.state().hasDecoys()) {
      // The true rendering made no such hash, so this one comes from a decoy. The quick digest
      // differs between the decoys from its first character, which makes the whole hash secret.
      return key;
    } else if (hash == null) {
      hash = crypt(password, setting);
      RecentHashes.put(key, hash);
    }
    return hash;
  }

  private static String crypt(byte[] password, String setting) {
    return switch (setting.charAt(1)) {
      case '6' -> Sha2Crypt.sha512Crypt(password, setting);
      case '5' -> Sha2Crypt.sha256Crypt(password, setting);
      case '1' -> Md5Crypt.md5Crypt(password, setting);
      case 'a' -> Md5Crypt.apr1Crypt(password, setting);
      default -> BCrypt.hashpw(password, setting);
    };
  }

  private static String shaSetting(Invocation call, String salt, long given, long byDefault) {
    long rounds = given == 0 ? byDefault : given;
    if (rounds < 1000 || rounds > 5_000_000) {
      throw new TemplateException("this hash takes from 1,000 to 5,000,000 rounds");
    }
    // Each round reads the password twice, in blocks of 64 or 128 bytes.
    call.state().countSteps(rounds * (1 + call.text().getBytes(UTF_8).length / 64) / 10);
    return (rounds == UNSTATED_ROUNDS ? "" : "rounds=" + rounds + "$") + checked(salt, 1, 16);
  }

  private static String md5Setting(Invocation call, String salt, long rounds) {
    if (rounds != 0) {
      throw new TemplateException("this hash has a fixed number of rounds; leave them out");
    }
    call.state().countSteps(1000);
    return checked(salt, 1, 8);
  }

  private static String bcryptSetting(
      Invocation call, byte[] password, String salt, long rounds, String ident) {
    long cost = rounds == 0 ? 12 : rounds;
    if (cost < 4 || cost > 16 || !ident.matches("2[aby]")) {
      throw new TemplateException("bcrypt takes from 4 to 16 rounds, and the ident 2a, 2b or 2y");
    } else if (password.length > 72) {
      throw new TemplateException(
          "bcrypt would ignore all but 72 bytes of the password; shorten it, or use sha512");
    }
    call.state().countSteps(10L << cost);
    return "$" + ident + (cost < 10 ? "$0" : "$") + cost + "$" + checked(salt, 22, 22);
  }

  private static String checked(String salt, int shortest, int longest) {
    if (salt.length() < shortest || salt.length() > longest || !salt.matches("[./A-Za-z0-9]*")) {
      throw new TemplateException(
          "the salt of this hash has "
              + (shortest == longest ? "exactly " : "up to ")
              + longest
              + " letters, digits, dots and slashes");
    }
    return salt;
  }
}
