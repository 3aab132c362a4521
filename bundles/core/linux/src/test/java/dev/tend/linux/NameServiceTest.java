package dev.tend.linux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.machine.Accounts;
import dev.tend.api.machine.Accounts.User;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NameServiceTest {
  private final Accounts accounts = new NameService();

  @Test
  void findsRootByNameAndByNumber() throws Exception {
    assertThat(accounts.user("root")).contains(new User("root", 0, 0, Path.of("/root")));
    assertThat(accounts.user("0")).isEqualTo(accounts.user("root"));
    assertThat(accounts.uid("root")).contains(0L);
    assertThat(accounts.gid("root")).contains(0L);
  }

  @Test
  void aNumberStandsForItselfIfItCanBeAnId() throws Exception {
    assertThat(accounts.uid("4000000000")).contains(4_000_000_000L);
    assertThat(accounts.user("4000000000")).isEmpty();
    assertThat(accounts.gid("4294967295")).isEmpty();
    assertThat(accounts.uid("99999999999999999999")).isEmpty();
  }

  @Test
  void findsNothingForOddNames() throws Exception {
    for (String name : new String[] {"", "-1", "root\0x", "tend-no-such-account"}) {
      assertThat(accounts.user(name)).isEmpty();
      assertThat(accounts.gid(name)).isEmpty();
    }
  }

  @Test
  void seesAHugeGroupAsSoonAsItIsMade(@TempDir Path folder) throws Exception {
    NamespacedJvm.run(NameServiceTest.class, "makeHugeGroup", folder);
  }

  static void makeHugeGroup(Path folder) throws Exception {
    Path groups = Files.writeString(folder.resolve("group"), "root:x:0:\n");
    NamespacedJvm.execute("mount", "--bind", groups.toString(), "/etc/group");
    Accounts accounts = new NameService();
    assertThat(accounts.gid("crowd")).isEmpty();

    Files.writeString(groups, "crowd:x:3000000000:" + "member,".repeat(20_000) + "last\n");

    assertThat(accounts.gid("crowd")).contains(3_000_000_000L);
  }
}
