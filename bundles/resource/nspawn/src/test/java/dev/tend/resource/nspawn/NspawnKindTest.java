package dev.tend.resource.nspawn;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NspawnKindTest {
  @ParameterizedTest
  @ValueSource(strings = {"--all", "../etc", "a b", ""})
  void aNameThatCouldPassForAnOptionOrAPathIsRefused(String name) {
    List<String> messages = new ArrayList<>();

    for (String each : List.of(name, "web-1.test")) {
      new NspawnKind()
          .validate(
              new NspawnKind.Spec(each, NspawnKind.State.RUNNING), (_, it) -> messages.add(it));
    }

    assertThat(messages).singleElement().asString().contains("a machine's name");
  }
}
