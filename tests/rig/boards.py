"""The /proc, /sys, /dev and /boot of each Pi and system, as far as Mynah reads them."""

from typing import NamedTuple

from daemon.system import board

CMDLINE = "console=tty1 root=PARTUUID=4d8097e2-02 rootwait"


class Pi(NamedTuple):
    version: int
    debian: int
    chip: int  # the header's

    def __str__(self):
        return f"pi{self.version}-debian{self.debian}-chip{self.chip}"

    def lay_out(self, write):
        """With the `machine` fixture. It is as it comes: no clock battery, and the system's own swap."""
        write("proc/device-tree/model", f"Raspberry Pi {self.version} Model B Rev 1.0\0")
        write("etc/os-release", f'PRETTY_NAME="Debian GNU/Linux {self.debian}"\n')
        write("boot/firmware/cmdline.txt", CMDLINE + "\n")
        write("boot/firmware/config.txt", "dtparam=audio=on\n")
        write("sys/fs/cgroup/cgroup.controllers", "cpuset cpu io pids\n")
        write("sys/class/hwmon/hwmon1/in0_lcrit_alarm", "0\n")
        write("proc/asound/cards", " 0 [vc4hdmi0       ]: vc4-hdmi - vc4-hdmi-0\n")
        if self.version == 5:
            others = (0, 1, 2, 3) if self.chip == 4 else (11, 12, 13, 14)
            chips = dict.fromkeys(others, ("brcm,brcmstb-gpio", "gpio-brcmstb@107d508500"))
            chips[self.chip] = "raspberrypi,rp1-gpio", "pinctrl-rp1"
            write("sys/class/rtc/rtc0/hctosys", "1\n")
            write("sys/class/rtc/rtc0/since_epoch", "40\n")
        else:
            chips = {0: ("brcm,bcm2711-gpio", "pinctrl-bcm2711"), 1: ("raspberrypi,firmware-gpio", "raspberrypi-exp")}
        for number, (compatible, label) in chips.items():
            write(f"dev/gpiochip{number}", "")
            write(f"sys/bus/gpio/devices/gpiochip{number}/of_node/compatible", compatible + "\0")
            write(f"sys/class/gpio/gpiochip{512 + 58 * number}/label", label + "\n")
            write(f"sys/class/gpio/gpiochip{512 + 58 * number}/device/gpiochip{number}/dev", f"254:{number}\n")
        if self.debian == 12:
            write("proc/swaps", "Filename Type Size\n/var/swap file 204784\n")
        else:
            write("proc/swaps", "Filename Type Size\n/dev/zram0 partition 2097136\n")
            write("sys/block/zram0/backing_dev", "/dev/loop0\n")
            write("sys/block/loop0/loop/backing_file", "/var/swap\n")
            write("etc/rpi/swap.conf", "[Main]\n#Mechanism=auto\n")
        return board.ROOT


PI_4, PI_5 = Pi(4, 12, 0), Pi(5, 13, 15)
EVERY_PI = [PI_4, Pi(4, 13, 0), Pi(5, 12, 4), Pi(5, 12, 0), PI_5]
