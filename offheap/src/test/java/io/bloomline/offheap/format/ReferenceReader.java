package io.bloomline.offheap.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * A reader that follows docs/format.md step by step, to show that the page is enough. It must use no class of
 * Bloomline's, and its numbers are written as the page gives them.
 */
final class ReferenceReader {
    final int kind;
    final boolean sealed;
    private final ByteBuffer file;

    /** Newest first. */
    private final List<Array> arrays = new ArrayList<>();

    /** From a line's offset in the array to the offset in the file of its 16-bit counters. */
    private final Map<Long, Integer> highCounts = new HashMap<>();

    ReferenceReader(byte[] bytes) {
        file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        require(text(0, 8).equals("BLOOMLIN") && file.getInt(8) == 1 && hasChecksum(0, 124, 124), "header");
        kind = file.get(12);
        boolean mappedWindow = kind == 7 || kind == 8;
        int sealAt = 128 + (int) file.getLong(56);
        require(mappedWindow || bytes.length == sealAt + 8, "length");
        String tag = text(sealAt + 4, 4);
        sealed = tag.equals("SEAL");
        boolean unsealed = (kind == 1 || mappedWindow) && (tag.equals("OPEN") || tag.equals("SHUT"));
        require(unsealed || sealed && hasChecksum(128, sealAt, sealAt), "seal");

        int bodyEnd = switch (kind) {
            case 1 -> readArray(geometryAt(40), 128, 0);
            case 2 -> readArray(geometryAt(88), 128, 0);
            case 5 -> readHighCounts(readArray(geometryAt(88), 128, 0), sealAt);
            case 3, 4, 6 -> readGenerations();
            case 7, 8 -> readTable();
            default -> throw new IllegalArgumentException("bad kind");
        };
        require(bodyEnd == sealAt, "body");
    }

    /** Like the other read methods, returns the offset at which its part ends. */
    private int readArray(ReferenceGeometry geometry, int start, long lastAdd) {
        arrays.add(new Array(geometry, start, lastAdd));
        return start + geometry.bytes();
    }

    private int readHighCounts(int start, int sealAt) {
        int at = start;
        long previous = -1;
        do {
            long line = file.getLong(at);
            require(line > previous && line % 64 == 0, "line");
            highCounts.put(line, at + 8);
            previous = line;
            at += 264;
        } while (at < sealAt);
        return at;
    }

    private int readGenerations() {
        int at = 128;
        for (int generation = 0; generation < file.getInt(80); generation++) {
            require(hasChecksum(at, at + 60, at + 60), "generation");
            at = readArray(geometryAt(at), at + 64, file.getLong(at + 32));
        }
        return at;
    }

    private int readTable() {
        int table = Stream.of(4096, 12_288)
                .filter(this::isWholeTable)
                .max(Comparator.comparingLong(at -> file.getLong(at + 8)))
                .orElseThrow(() -> new IllegalArgumentException("bad tables"));
        for (int generation = 0; generation < file.getInt(table + 4); generation++) {
            int entry = table + 64 + 64 * generation;
            int start = (int) file.getLong(entry + 40);
            require(start >= 24_576 && start % 4096 == 0, "array offset");
            long lastAdd = file.getLong(entry + 32);
            int end = readArray(
                    geometryAt(entry), start, generation == 0 ? Math.max(lastAdd, file.getLong(192)) : lastAdd);
            require(!sealed || file.get(table + 16) != 1 || hasChecksum(start, end, entry + 56), "array");
        }
        return 128 + 20_352;
    }

    private boolean isWholeTable(int at) {
        int entries = file.getInt(at + 4);
        return entries >= 1
                && entries <= 127
                && at == (file.getLong(at + 8) % 2 == 0 ? 4096 : 12_288)
                && hasChecksum(at + 4, at + 64 + 64 * entries, at);
    }

    /** A long key is given as its 8 little-endian bytes. */
    boolean mightContain(byte[] key, long clock) {
        int live = arrays.size();
        boolean window = kind == 4 || kind >= 6;
        while (window && live > 0 && clock - arrays.get(live - 1).lastAdd() > file.getLong(64)) {
            live--;
        }
        return arrays.stream().limit(live).anyMatch(array -> leastValue(array, key) > 0);
    }

    /** The least of a key's counters, in a counting filter. */
    int count(byte[] key) {
        return leastValue(arrays.get(0), key);
    }

    private int leastValue(Array array, byte[] key) {
        long hash = ReferenceHashing.hash(
                file.get(14), file.getLong(16), file.get(13) == 3 ? ReferenceHashing.lowerCase(key) : key);
        return array.geometry().positions(hash).stream()
                .mapToInt(position -> valueAt(array.start(), position))
                .min()
                .orElseThrow();
    }

    private int valueAt(int start, long position) {
        if (kind != 2 && kind != 5) {
            return file.get(start + (int) (position / 8)) >> position % 8 & 1;
        }
        Integer counters = highCounts.get(64 * (position / 128));
        return counters == null
                ? file.get(start + (int) (position / 2)) >> 4 * (position % 2) & 15
                : Short.toUnsignedInt(file.getShort(counters + 2 * (int) (position % 128)));
    }

    private ReferenceGeometry geometryAt(int at) {
        require(file.get(at) >= 1 && file.get(at) <= 4, "layout");
        return new ReferenceGeometry(file.get(at), file.get(at + 1), file.get(at + 2), file.getLong(at + 8));
    }

    private String text(int at, int length) {
        return new String(file.array(), at, length, US_ASCII);
    }

    private boolean hasChecksum(int from, int to, int checksumAt) {
        CRC32C crc = new CRC32C();
        crc.update(file.array(), from, to - from);
        return file.getInt(checksumAt) == (int) crc.getValue();
    }

    static void require(boolean condition, String part) {
        if (!condition) {
            throw new IllegalArgumentException("bad " + part);
        }
    }

    private record Array(ReferenceGeometry geometry, int start, long lastAdd) {}
}
