package dev.tend.api.machine;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** Users and groups, as the name service knows them at the moment of the call. */
@ProviderType
public interface Accounts {
  /** An entry of the user database. Ids are unsigned 32-bit numbers. */
  record User(String name, long uid, long gid, Path home) {}

  /** Looks a user up by name, or by number if the text is all digits. */
  Optional<User> user(String nameOrId) throws IOException;

  /** The id of a user. A number stands for itself, whether or not a user has it. */
  Optional<Long> uid(String nameOrId) throws IOException;

  /** The id of a group. A number stands for itself, whether or not a group has it. */
  Optional<Long> gid(String nameOrId) throws IOException;
}
