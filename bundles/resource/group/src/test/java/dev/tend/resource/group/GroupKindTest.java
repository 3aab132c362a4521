package dev.tend.resource.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.kit.Presence;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The end-to-end tests cover the rest on a test host, since it changes the machine's accounts. */
class GroupKindTest {
  private static List<String> objections(String name, Presence state, Optional<Long> gid) {
    List<String> messages = new ArrayList<>();
    new GroupKind()
        .validate(new GroupKind.Spec(name, state, gid, false, false), (_, it) -> messages.add(it));
    return messages;
  }

  @Test
  void theGroupRootIsNeitherRemovedNorRenumbered() {
    assertThat(objections("root", Presence.EXISTS, Optional.of(0L))).isEmpty();
    assertThat(objections("root", Presence.ABSENT, Optional.of(1L)))
        .containsExactly(
            "Tend never removes the group root", "the group root must keep the number 0");
  }
}
