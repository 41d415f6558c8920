package io.bloomline.cli.input;

import io.bloomline.FilterSpec;
import io.bloomline.KeyBatch;
import io.bloomline.KeyType;
import io.bloomline.MembershipFilter;
import io.bloomline.MembershipQuery;
import io.bloomline.hash.HashedBatch;
import io.bloomline.hash.KeyHasher;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Keys as 64 bits each, a long key as itself and a text key as its hash, with a filter's answer for each. */
public final class KeyRun {
    private static final int FIRST_CAPACITY = 1024;

    /** Fewer digits than this cannot overflow a long. */
    private static final int SAFE_DIGITS = 18;

    private final KeyHasher hasher;
    private final boolean longKeys;
    private long[] values = new long[FIRST_CAPACITY];
    private boolean[] answers = new boolean[FIRST_CAPACITY];
    private @Nullable HashedBatch batch;
    private int size;

    /** The run suits every filter with the spec's key type, hash and seed. */
    public KeyRun(FilterSpec spec) {
        hasher = new KeyHasher(spec);
        longKeys = spec.keyType() == KeyType.LONG;
    }

    public int size() {
        return size;
    }

    /** The key's hash, which is uniform whatever the key type. */
    public long hash(int index) {
        return longKeys ? hasher.hash(values[index]) : values[index];
    }

    /** The answers of the latest lookup or add. A caller may overrule them. */
    public boolean[] answers() {
        return answers;
    }

    /** The number of keys with this answer. */
    public int count(boolean answer) {
        int count = 0;
        for (int i = 0; i < size; i++) {
            count += answers[i] == answer ? 1 : 0;
        }
        return count;
    }

    /** Sets each answer to whether the key is present. */
    public void lookUpIn(MembershipQuery filter) {
        if (longKeys) {
            filter.mightContainAll(values, 0, size, answers);
        } else {
            filter.mightContainAll(batch(), answers);
        }
    }

    /** Sets each answer to whether the key is new. */
    public void addTo(MembershipFilter filter) {
        if (longKeys) {
            filter.addAll(values, 0, size, answers);
        } else {
            filter.addAll(batch(), answers);
        }
    }

    /** A view of the values, for storing them. */
    public LongBuffer values() {
        return LongBuffer.wrap(values, 0, size);
    }

    /** Replaces the keys with stored values. */
    public void load(LongBuffer stored) {
        size = stored.remaining();
        if (size > values.length) {
            resize(size);
        }
        stored.get(values, 0, size);
    }

    void clear() {
        size = 0;
    }

    /** Appends the key that these UTF-8 bytes spell. */
    void append(byte[] text, int start, int end, long line) throws BadLine {
        if (size == values.length) {
            resize(2 * size);
        }
        values[size] = longKeys ? number(text, start, end, line) : hasher.hash(text, start, end - start);
        size++;
    }

    private void resize(int capacity) {
        values = Arrays.copyOf(values, capacity);
        answers = new boolean[capacity];
        batch = null;
    }

    private KeyBatch batch() {
        if (batch == null) {
            batch = new HashedBatch(hasher, values.length);
        }
        HashedBatch hashes = batch;
        hashes.clear();
        for (int i = 0; i < size; i++) {
            hashes.addHash(values[i]);
        }
        return hashes;
    }

    private static long number(byte[] text, int start, int end, long line) throws BadLine {
        boolean negative = text[start] == '-';
        int first = negative || text[start] == '+' ? start + 1 : start;
        boolean digitsOnly = first < end;
        long value = 0;
        for (int i = first; i < end; i++) {
            int digit = text[i] - '0';
            digitsOnly &= digit >= 0 && digit <= 9;
            value = 10 * value + digit;
        }
        if (digitsOnly && end - first <= SAFE_DIGITS) {
            return negative ? -value : value;
        }
        String key = new String(text, start, end - start, StandardCharsets.UTF_8);
        if (!digitsOnly) {
            throw new BadLine(line, Text.quote(key) + " is not a whole number, and this filter's keys are longs");
        }
        try {
            return Long.parseLong(key);
        } catch (NumberFormatException e) {
            throw new BadLine(line, Text.quote(key) + " does not fit a signed 64-bit long: build with --keys text");
        }
    }
}
