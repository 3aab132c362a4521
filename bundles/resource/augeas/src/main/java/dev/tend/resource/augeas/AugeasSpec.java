package dev.tend.resource.augeas;

import dev.tend.api.kind.Default;
import dev.tend.api.kind.Doc;
import dev.tend.kit.Presence;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The fields of an augeas resource. */
@Doc("Settings in a configuration file, made through Augeas. The rest of the file stays.")
public record AugeasSpec(
    @Doc("The file, of up to 8 MiB. It is made if it is missing, but its folder is not.") Path file,
    @Doc("The lens that reads it, such as Sshd.lns.") String lens,
    @Doc("The settings, which are made in this order.") List<Setting> sets) {

  /** One item of {@code sets}. */
  @Doc("A node of the file's tree.")
  public record Setting(
      @Doc("A path expression, relative to the file's tree.") String path,
      @Doc("The node's value.") Optional<String> value,
      @Default("exists") @Doc("If absent, every node that the path finds is removed.")
          Presence state) {
    /** The value as a tree holds it. Empty if the node should be absent. */
    Optional<String> raw() {
      return value.map(AugeasSession::encode);
    }

    boolean isMetBy(List<String> values) {
      return state == Presence.ABSENT
          ? values.isEmpty()
          : !values.isEmpty() && values.stream().allMatch(raw().orElse("")::equals);
    }
  }
}
