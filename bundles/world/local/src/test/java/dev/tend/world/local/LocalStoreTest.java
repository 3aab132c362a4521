package dev.tend.world.local;

import dev.tend.api.world.Store;
import dev.tend.linux.LinuxMachine;
import dev.tend.testkit.StoreContract;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;

class LocalStoreTest implements StoreContract {
  @AutoClose private final LinuxMachine machine = new LinuxMachine();
  @TempDir private Path folder;

  @Override
  public Store open() {
    return new LocalStore(folder.resolve("world"), machine);
  }
}
