package dev.tend.kit.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tend.api.Failure;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.kit.json.MalformedJsonException.Reason;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonReaderTest {
  @Test
  void aValueKeepsNumbersAsWrittenAndGetsTheGivenPlace() throws Exception {
    Place place = Place.of("export");
    Value value = JsonReader.readValue("{\"a\": [1.10, true, \"x\"]}".getBytes(UTF_8), 2, place);
    assertThat(value).isEqualTo(Value.of(Map.of("a", List.of("1.10", "true", "x"))));
    assertThat(value.place()).isEqualTo(place);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          ' ' => EMPTY
          ["hunter2 => TRUNCATED
          ["hunter2" 1] => MISSING_COMMA
          ["hunter2\\q"] => BAD_ESCAPE
          [] "hunter2" => TRAILING_VALUE
          [[["hunter2"]]] => TOO_DEEP
          ["hunter2", null] => NULL_VALUE
          {"hunter2": 1, "hunter2": 2} => DUPLICATE_KEY
          [hunter2] => OTHER_SYNTAX
          ["hunter2",] => OTHER_SYNTAX
          """)
  void saysWhatIsWrongWithoutQuotingTheText(String json, Reason reason) {
    assertThatExceptionOfType(MalformedJsonException.class)
        .isThrownBy(() -> JsonReader.readValue(json.getBytes(UTF_8), 2, Place.NOWHERE))
        .withMessageNotContaining("hunter2")
        .withNoCause()
        .returns(reason, MalformedJsonException::reason);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void readsEveryUnicodeEncodingWithOrWithoutAMark(String encoding) throws Failure {
    for (String mark : List.of("", "\uFEFF")) {
      byte[] json = (mark + "{\"a\": \"é😀\"}").getBytes(Charset.forName(encoding));
      assertThat(JsonObject.parse(json).text("a")).isEqualTo("é😀");
    }
  }

  @Test
  void anObjectHasTypedMembersAndLeavesNullOnesOut() throws Failure {
    String json = "{\"n\":2.50,\"f\":true,\"o\":{\"t\":\"x\"},\"l\":[\"a\",null,1]";
    JsonObject object = JsonObject.parse((json + ",\"gone\":null}").getBytes(UTF_8));
    assertThat(object.number("n")).isEqualTo(2);
    assertThat(object.flag("f")).isTrue();
    assertThat(object.object("o").text("t")).isEqualTo("x");
    assertThat(object.list("l", String.class)).containsExactly("a");
    assertThat(object.text("n")).isEmpty();
    assertThat(JsonWriter.toText(object)).isEqualTo(json + "}");
    assertThat(object).hasToString("[n, f, o, l]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          [] => it is not a JSON object
          {} {} => more follows its JSON object
          {"a": "café"} => it is not valid JSON at line 1, column
          {"a": 1e99999999999} => its JSON is nested more than 200 deep, or has a huge number
          """)
  void anObjectThatCannotBeReadIsAFailure(String json, String message) {
    assertThatExceptionOfType(Failure.class)
        .isThrownBy(() -> JsonObject.parse(json.getBytes(ISO_8859_1)))
        .withMessageStartingWith(message);
  }
}
