package dev.tend.engine.plan;

import dev.tend.api.Bytes;
import dev.tend.api.graph.Value;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Makes the digests of a saved plan. The graph's secrets, if any, go into the key through PBKDF2,
 * so that guessing one from a plan is slow.
 */
final class PlanDigest {
  private static final int ROUNDS = 210_000;
  private static final String MAC = "HmacSHA256";

  private final Mac mac;

  PlanDigest(String salt, List<String> secrets) {
    try {
      byte[] key = Bytes.utf8(salt).toArray();
      if (!secrets.isEmpty()) {
        PBEKeySpec password =
            new PBEKeySpec(String.join("\0", secrets).toCharArray(), key, ROUNDS, 256);
        key =
            SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
                .generateSecret(password)
                .getEncoded();
      }
      mac = Mac.getInstance(MAC);
      mac.init(new SecretKeySpec(key, MAC));
    } catch (GeneralSecurityException everyJdkHasThem) {
      throw new AssertionError(everyJdkHasThem);
    }
  }

  String of(String text) {
    return HexFormat.of().formatHex(mac.doFinal(Bytes.utf8(text).toArray()), 0, 16);
  }

  /** Digests every part of the value, including those that its {@code toString} hides. */
  String of(Value value) {
    return of(
        switch (value) {
          case Value.Text text -> "t" + text.text();
          case Value.Binary binary ->
              "b" + Base64.getEncoder().encodeToString(binary.bytes().toArray());
          case Value.Reference reference -> "r" + reference;
          case Value.Sequence list -> "l" + list.items().stream().map(this::of).toList();
          case Value.Mapping map ->
              "m"
                  + map.entries().stream()
                      .map(entry -> of(entry.key()) + of(entry.value()))
                      .sorted()
                      .toList();
        });
  }
}
