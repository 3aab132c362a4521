package dev.tend.gapi.puppet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Log;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.gapi.GraphSource;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.machine.Machine;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Inputs that are refused before Puppet is needed. */
class SavedCatalogLoadTest {
  @TempDir Path folder;

  private static <T> T stub(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static GapiContext contextFor(Path input) {
    return stub(
        GapiContext.class,
        (_, method, _) ->
            switch (method.getName()) {
              case "arguments" -> List.of(input.toString());
              case "readInput" -> Files.readAllBytes(input);
              case "log" -> stub(Log.class, (_, _, _) -> "");
              case "machine" -> stub(Machine.class, (_, _, _) -> "");
              default -> false;
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          missing.pp | cannot read missing.pp: there is no such file
          noisy.json | noisy.json: it is not valid JSON at line 1
          other.json | other.json: this is not a Puppet catalog
          plain.json | turned a Deferred value into text
          edges.json | edges are no list
          list.json  | the parameters of File[/a] are no map
          """)
  void refusesWhatIsNoUsableCatalog(String input, String complaint) throws Exception {
    Files.writeString(folder.resolve("noisy.json"), "Notice: Compiled catalog\n{}");
    Files.writeString(folder.resolve("other.json"), "{\"graph\": \"site\"}");
    Files.writeString(
        folder.resolve("plain.json"), "{\"content\": \"Deferred({'name' => 'vault'})\"}");
    Files.writeString(folder.resolve("edges.json"), "{\"resources\": [], \"edges\": 1}");
    Files.writeString(
        folder.resolve("list.json"),
        "{\"resources\": [{\"type\": \"File\", \"title\": \"/a\", \"parameters\": []}]}");
    try (GraphSource source = new PuppetGapi().open(contextFor(folder.resolve(input)))) {
      assertThatThrownBy(source::graph)
          .isInstanceOf(InvalidGraphException.class)
          .message()
          .satisfies(it -> assertThat(it.replace(folder + "/", "")).contains(complaint));
    }
  }
}
