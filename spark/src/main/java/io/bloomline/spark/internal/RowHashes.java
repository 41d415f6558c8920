package io.bloomline.spark.internal;

import io.bloomline.Key;
import io.bloomline.KeyHasher;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.StructType;
import scala.Function2;

/** The hashes of one task's rows, in blocks. Every column is part of the key, and a row of nulls is skipped. */
final class RowHashes implements Iterator<long[]> {
    private static final int BLOCK_ROWS = 4096;

    private final Iterator<InternalRow> rows;
    private final KeyHasher hasher;
    private final Key key;
    private final List<Function2<SpecializedGetters, Object, Object>> getters;

    RowHashes(Iterator<InternalRow> rows, StructType columns, ShippedSpec spec) {
        JvmFlag.requireOnExecutor();
        this.rows = rows;
        hasher = spec.get().hasher();
        key = hasher.newKey();
        getters = Arrays.stream(columns.fields())
                .map(column -> InternalRow.getAccessor(column.dataType(), true))
                .toList();
    }

    @Override
    public boolean hasNext() {
        return rows.hasNext();
    }

    @Override
    public long[] next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        long[] hashes = new long[BLOCK_ROWS];
        int count = 0;
        while (count < hashes.length && rows.hasNext()) {
            if (readKey(rows.next())) {
                hashes[count++] = hasher.hash(key);
            }
        }
        return count == hashes.length ? hashes : Arrays.copyOf(hashes, count);
    }

    private boolean readKey(InternalRow row) {
        key.clear();
        boolean hasValue = false;
        for (int column = 0; column < getters.size(); column++) {
            Object value = getters.get(column).apply(row, column);
            KeyColumns.put(key, value);
            hasValue |= value != null;
        }
        return hasValue;
    }
}
