package dev.tend.kit.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.kit.accounts.LocalAccounts.GroupPassword;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalAccountsTest {
  private final Path etc;
  private final LocalAccounts accounts;

  LocalAccountsTest(@TempDir Path etc) {
    this.etc = etc;
    accounts = new LocalAccounts(etc);
  }

  private void write(String file, String... lines) throws IOException {
    Files.write(etc.resolve(file), List.of(lines));
  }

  @Test
  void missingFilesHoldNoAccounts() throws IOException {
    assertThat(accounts.users()).isEmpty();
    assertThat(accounts.group("root")).isEmpty();
    assertThat(accounts.groupPassword("root")).isEmpty();
  }

  @Test
  void theFirstOfTwoLinesCountsAndOddLinesAreSkipped() throws IOException {
    write(
        "passwd",
        "#a:x:1:1::/:",
        "+nis::::::",
        "",
        "short:x",
        "ann:x:5:6:Ann:/home/ann:/bin/sh",
        "ann:x:7:7::/:");

    assertThat(accounts.users())
        .containsExactly(
            new LocalAccounts.UserEntry("ann", "x", "5", "6", "Ann", "/home/ann", "/bin/sh"));
    assertThat(accounts.usersWithPrimaryGroup("6")).containsExactly("ann");
  }

  @Test
  void anEditOfTheSameSizeIsSeenAtOnce() throws IOException {
    write("group", "crew:x:10:ann,bob", "alias:x:10:");
    assertThat(accounts.groupName("10")).contains("crew");
    assertThat(accounts.group("alias").orElseThrow().members()).isEmpty();

    write("group", "crew:x:10:ann,eve", "alias:x:10:");

    assertThat(accounts.group("crew").orElseThrow().members()).containsExactly("ann", "eve");
  }

  @Test
  void aGroupHasAPasswordOnlyIfRemovingItWouldLoseSomething() throws IOException {
    write("group", "plain:x:1:", "locked:x:2:", "led:x:3:", "closed:x:4:", "unshadowed:$1$old:5:");
    write("gshadow", "plain:*::", "locked:!::", "led:!:ann,bob:", "closed:$6$hash::");

    assertThat(accounts.groupPassword("plain")).isEmpty();
    assertThat(accounts.groupPassword("locked")).isEmpty();
    assertThat(accounts.groupPassword("unshadowed"))
        .contains(new GroupPassword("$1$old", List.of()));
    GroupPassword led = accounts.groupPassword("led").orElseThrow();
    assertThat(GroupPassword.decode(led.encode()))
        .isEqualTo(new GroupPassword("!", List.of("ann", "bob")));
    assertThat(accounts.groupPassword("closed").orElseThrow().toString()).doesNotContain("hash");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "12", "--help", "+nis", "a:b", "a,b", "a/b", "a\nb", ".."})
  void aNameThatWouldHarmTheFilesOrPassForAnOptionIsRejected(String name) {
    List<String> rejected = new ArrayList<>();

    LocalAccounts.validateName("bad", name, (field, _) -> rejected.add(field));
    LocalAccounts.validateName("good", "_www-data1$", (field, _) -> rejected.add(field));

    assertThat(rejected).containsExactly("bad");
  }
}
