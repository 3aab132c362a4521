package dev.tend.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Failure;
import java.util.List;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShellLineParserTest {
  private static final InstalledCommands VOCABULARY =
      new InstalledCommands(
          new TreeSet<>(
              List.of("tend:why", "tend:refresh", "felix:refresh", "felix:lb", "gogo:grep")));

  private static List<String> wordsOf(String line) throws Failure {
    return ShellLineParser.parse(line, VOCABULARY)
        .getFirst()
        .calls()
        .values()
        .iterator()
        .next()
        .words();
  }

  private static List<String> textsOf(String line) throws Failure {
    return ShellLineParser.parse(line, VOCABULARY).stream()
        .map(ShellLineParser.Statement::text)
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "file[/etc/motd]",
        "file[/srv/my  site/*]",
        "exec[echo \"$HOME\" | wc; it's > 1 # x]",
        "exec[test [a] b]",
        "exec[a\\b]",
        "file[/图]"
      })
  void aResourceIsTakenAsTyped(String id) throws Failure {
    assertThat(wordsOf("tend:why " + id + " --for 1m | grep x]"))
        .containsExactly(id, "--for", "1m");
    assertThat(ShellLineParser.quote(id)).isEqualTo(id);
  }

  @ParameterizedTest
  @ValueSource(strings = {"exec[a] b]", "exec[a[]", "exec[it's ] x]", "a b", "", "#x", "2>", "\\"})
  void whatIsSpeltIsReadBack(String word) throws Failure {
    assertThat(wordsOf("why " + ShellLineParser.quote(word) + " y]")).containsExactly(word, "y]");
  }

  @Test
  void quotesGroupAndNothingExpands() throws Failure {
    assertThat(wordsOf("why 0644 1.10 null a='b c' \"$x \\\" \\n\" d\\ e * {a,b} u?a&b#c # note"))
        .containsExactly(
            "0644", "1.10", "null", "a=b c", "$x \" \\n", "d e", "*", "{a,b}", "u?a&b#c");
  }

  @Test
  void theRestIsLeftToGogo() throws Failure {
    assertThat(textsOf("f = { lb; lb | grep ';' } && why = 1\nfelix:refresh $x; # it's over"))
        .containsExactly("f = { lb; lb | grep ';' }", "why = 1", "felix:refresh $x");
    assertThat(textsOf("refresh a[b] > out")).containsExactly("tend_call_0 > out");
  }

  @Test
  void anOpenQuoteIsRefused() {
    assertThatThrownBy(() -> wordsOf("why 'a")).hasMessage("a ' is not closed");
  }
}
