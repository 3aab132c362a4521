package dev.tend.kit.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tend.api.Bytes;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class JsonWriterTest {
  @Test
  void sortsTheKeysOfAMapOnlyIfItHasNoOrder() {
    assertThat(JsonWriter.toText(JsonObject.of("z", Map.of("b", 1, "a", 2.5), "y", true)))
        .isEqualTo("{\"z\":{\"a\":2.5,\"b\":1},\"y\":true}");
  }

  @Test
  void writesOptionalsValuesAndVerbatimText() {
    List<Object> items =
        List.of(
            Optional.empty(),
            Optional.of("a\n"),
            Value.of(Map.of("k", List.of(1))),
            new JsonWriter.Verbatim("{ }"));
    assertThat(JsonWriter.toText(items)).isEqualTo("[null,\"a\\n\",{\"k\":[\"1\"]},{ }]");
  }

  @Test
  void escapesWideCharactersOnlyInBytes() {
    assertThat(JsonWriter.toText("é😀")).isEqualTo("\"é😀\"");
    assertThat(JsonWriter.toBytes("é😀")).asString(UTF_8).isEqualTo("\"é\\uD83D\\uDE00\"");
  }

  @Test
  void indentsMembersAndItems() {
    assertThat(JsonWriter.toIndentedBytes(JsonObject.of("a", List.of(1), "b", List.of())))
        .asString(UTF_8)
        .isEqualTo("{\n  \"a\": [\n    1\n  ],\n  \"b\": [ ]\n}\n");
  }

  @Test
  void refusesSecretsAndBytes() {
    for (Value value :
        List.of(new Value.Text("hunter2", true, Place.NOWHERE), Value.of(Bytes.utf8("a")))) {
      assertThatIllegalArgumentException().isThrownBy(() -> JsonWriter.toText(List.of(value)));
    }
  }
}
