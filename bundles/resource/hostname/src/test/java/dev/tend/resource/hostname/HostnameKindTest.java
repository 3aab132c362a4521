package dev.tend.resource.hostname;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class HostnameKindTest {
  private static List<String> objections(String hostname, String pretty) {
    List<String> messages = new ArrayList<>();
    new HostnameKind()
        .validate(
            new HostnameKind.Spec(
                Optional.of(hostname), Optional.of(pretty), Optional.empty(), Optional.empty()),
            (_, message) -> messages.add(message));
    return messages;
  }

  @Test
  void freeTextIsOnlyForThePrettyName() {
    assertThat(objections("web1.example.com", "two words")).isEmpty();
    assertThat(objections("two words", ""))
        .singleElement()
        .asString()
        .contains("put other text in pretty_hostname");
    assertThat(objections("", "two\nlines"))
        .containsExactly("a pretty name must be one line of text");
  }

  @Test
  void emptyNamesCountAsLeftOut() {
    assertThat(objections("", "")).singleElement().asString().startsWith("no name is given");
  }
}
