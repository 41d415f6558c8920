package io.bloomline.batch;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomline.layout.MaskLayout;
import io.bloomline.offheap.ChildJvm;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class VectorStageTest {
    @Test
    void theVectorStageGivesTheScalarStagesBitsInterpretedAndCompiled() throws Exception {
        List<String> flags = List.of("--add-modules=jdk.incubator.vector", "-Dio.bloomline.vector=on");
        assertThat(ChildJvm.run(VectorStageTest.class, flags)).endsWith("VectorStageMath differed 0 times");
    }

    @Test
    void withoutTheModuleTheScalarStageServes() {
        assertThat(VectorTrial.vectorMath()).isEmpty();
        assertThat(VectorTrial.chosen()).isExactlyInstanceOf(StageMath.class);
    }

    public static void main(String[] args) {
        StageMath[] both = {new StageMath(), VectorTrial.chosen()};
        Random random = new Random(7);
        long[] input = random.longs(4096).toArray();
        for (int i = 0; i < input.length; i += 50) {
            input[i] = new long[] {0, -1, Long.MIN_VALUE, Long.MAX_VALUE, 0xFFFFFFFFL}[i / 50 % 5];
        }
        long[][] hashes = new long[2][Stage.KEYS];
        long[][] lines = new long[2][Stage.KEYS];
        long[] sparse = random.longs(Stage.KEYS)
                .map(word -> word % 2 == 0 ? 0 : 1L << word / 2)
                .toArray();
        boolean[][] found = new boolean[2][input.length];
        int[] trues = new int[2];
        int differences = 0;
        for (int round = 0; round < 40_000; round++) {
            int count = random.nextInt(Stage.KEYS + 1);
            int from = random.nextInt(input.length - count);
            long linesPerSlice = MaskLayout.MAX_LINES_PER_SLICE >>> random.nextInt(32);
            long offset = random.nextLong();
            for (int side = 0; side < 2; side++) {
                both[side].mix(input, from, count, offset, hashes[side]);
                both[side].locateLines(input, from, count, linesPerSlice, offset, lines[side]);
                trues[side] = both[side].report(sparse, count, found[side], from);
            }
            differences += Arrays.equals(hashes[0], hashes[1]) && Arrays.equals(lines[0], lines[1]) ? 0 : 1;
            differences += Arrays.equals(found[0], found[1]) && trues[0] == trues[1] ? 0 : 1;
        }
        System.out.println(both[1].getClass().getSimpleName() + " differed " + differences + " times");
    }
}
