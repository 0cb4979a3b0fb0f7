"""The card pays on a Cortex-M0 with no heap, within its budgets."""

import subprocess

from support.cli import ROOT, CommandTest

HERE = ROOT / "tests/purse/cortex-m0"
COMPILE = f"""arm-none-eabi-g++ -mcpu=cortex-m0 -mthumb -Os -std=c++20 -I{ROOT}
    -ffreestanding -fno-exceptions -fno-rtti -ffunction-sections -Wall -Werror
    -nostdlib -Wl,--gc-sections""".split()
API = ("init", "issue", "power_up", "transmit")


class CortexM0(CommandTest):
    def sh(self, *command):
        done = subprocess.run(command, cwd=self.tmp, text=True, timeout=300,
                              capture_output=True, stdin=subprocess.DEVNULL)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_a_payment(self):
        self.sh(*COMPILE, "-c", *(ROOT / "purse").glob("*.cpp"),
                HERE / "memory.cpp")
        link = [*self.tmp.glob("*.o"), "-T", HERE / "microbit.ld", "-lgcc"]
        self.sh(*COMPILE, "-o", "firmware", HERE / "start.S",
                HERE / "firmware.cpp", *link)
        words = self.sh(
            "qemu-system-arm", "-M", "microbit", "-nic", "none", "-nographic",
            "-semihosting", "-kernel", "firmware").split()
        card, stack = int(words[1]), int(words[3])

        # All that the C API reaches, with the parts of libgcc that it needs.
        self.sh(*COMPILE, "-o", "card", *link,
                *(f"-Wl,-u,mondex_card_{name}" for name in API))
        code = int(self.sh("arm-none-eabi-size", "card").split()[6])
        print(f"code {code}, card {card}, stack {stack} bytes")
        self.assertTrue(1000 < code <= 8192)
        self.assertTrue(stack > 357 and card + stack <= 1536)
