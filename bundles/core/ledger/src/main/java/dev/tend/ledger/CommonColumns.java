package dev.tend.ledger;

import dev.tend.api.graph.ResourceId;
import dev.tend.engine.spi.GraphScope;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Columns that several tables have. */
final class CommonColumns {
  private CommonColumns() {}

  static ResourceId idOf(ResultSet row) throws SQLException {
    return new ResourceId(row.getString("kind"), row.getString("name"));
  }

  static GraphScope scopeOf(ResultSet row) throws SQLException {
    return new GraphScope(row.getString("graph"), row.getString("source"));
  }
}
