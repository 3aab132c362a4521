package dev.tend.itests.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import dev.tend.itests.plugins.PluginJar;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Nothing that another user could have written is run. */
class UnsafeFolderTest {
  /** The jar is reached through three links, and its real path shows none of their folders. */
  private static final String LAYOUT =
      """
      mkdir -p above/deploy first second
      ln -s ../../first/stamp.jar above/deploy/stamp.jar
      ln -s $DIR/second/way/stamp.jar first/stamp.jar
      ln -s ../store second/way
      """;

  private static final String[] DEPLOY = {"--deploy-dir", "$DIR/above/deploy"};

  @AutoClose private final TestSite site = new TestSite();

  @BeforeEach
  void deployThroughLinks() throws IOException {
    site.resources("stamp:\n- {name: a, path: $DIR/a}");
    PluginJar.kind("0").copyTo(site.path("store/stamp.jar"));
    site.shell(LAYOUT);
  }

  @Test
  void whatEveryUserCanWriteIsRefusedUntilItIsMended() throws IOException {
    TendProcess tend = site.run(DEPLOY);
    for (String place :
        List.of("store/stamp.jar", "store", "second", "first", "above/deploy", "above")) {
      refusesUntilMended(tend, place, "chmod o+w", "can be written by every user", "chmod go-w");
    }
  }

  @Test
  @Tag("root")
  void whatAnotherUserOwnsOrMayWriteIsRefusedUntilItIsMended() throws IOException {
    TendProcess tend = site.run(DEPLOY);
    for (String place : List.of("store/stamp.jar", "second/way", "above")) {
      refusesUntilMended(
          tend, place, "chown -h nobody", "belongs to the user nobody", "chown -h 0");
    }
    String group = "can be written by the members of its group";
    refusesUntilMended(tend, "above/deploy", "chmod g+w", group, "chmod go-w");
    refusesUntilMended(tend, "store/stamp.jar", "setfacl -m u:nobody:rw", group, "chmod go-w");
  }

  private void refusesUntilMended(
      TendProcess tend, String place, String harm, String fault, String cure) throws IOException {
    String working = Files.readString(site.path("a"));
    String edition = harm + " " + place;
    site.shell(harm + " " + place);
    PluginJar.kind(edition).copyTo(site.path("store/stamp.jar"));

    tend.awaitLog(
        "stamp.jar is refused: %s %s, who could run code as Tend; mend it with: %s %1$s;"
            .formatted(site.path(place), fault, cure));
    site.write("a", "spoiled");
    site.awaitContent("a", working);

    site.shell(cure + " " + place);
    site.awaitContent("a", edition);
  }

  @Test
  void anUnsafeFolderThatIsNamedEndsTheCommand() throws IOException {
    site.shell("chmod 1777 above/deploy");

    for (String command : List.of("run", "validate")) {
      assertThat(site.tend(command, TestSite.GRAPH).with(DEPLOY).finish().failed().log())
          .contains(
              site.expand(
                  "the deploy folder is refused: $DIR/above/deploy can be written by every user"));
    }
    assertThat(site.path("a")).doesNotExist();
  }
}
