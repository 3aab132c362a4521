package dev.tend.engine.bind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Place;
import dev.tend.api.graph.SecretPart;
import dev.tend.api.graph.Value;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResourceSecretsTest {
  private static ResourceSecrets of(String secret) {
    return ResourceSecrets.in(new Value.Text(secret, true, Place.NOWHERE));
  }

  @ParameterizedTest
  @ValueSource(strings = {"e", "1", "a", "xit", "stat", "go with it"})
  void aShortSecretLeavesTendsOwnWordsAlone(String secret) {
    String message = "cmd exited with status 1 after a while";
    assertThat(of(secret).mask(message)).isEqualTo(message);
  }

  @Test
  void aShortSecretIsMaskedWhereItIsQuoted() {
    assertThat(of("e").mask("there is no user \"e\"")).isEqualTo("there is no user \"(secret)\"");
    assertThat(of("stat").mask("cannot start stat: no")).isEqualTo("cannot start (secret): no");
    assertThat(of("42").maskOutput("pin 42 of 1423")).isEqualTo("pin (secret) of 1423");
  }

  @Test
  void onlyTheSecretPartOfAValueIsMasked() {
    Value.Text value =
        new Value.Text(
            "login admin pin7",
            true,
            Place.NOWHERE,
            List.of(new SecretPart(15, 16, Optional.empty())));
    assertThat(ResourceSecrets.in(value).mask("admin ran: login admin pin7, 7 times"))
        .isEqualTo("admin ran: login admin pin(secret), 7 times");
  }
}
