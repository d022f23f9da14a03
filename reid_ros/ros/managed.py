"""What the camera node and the gallery node share.

Lifecycle, parameters, a steady clock and diagnostics.
"""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn
from rclpy.parameter import Parameter

from reid_ros.errors import InputError
from reid_ros.ros.parameters import declare_settings
from reid_ros.settings import SPECS, Settings

TICK = 0.2
LONGEST_TICK = 30.0  # simulated seconds between two readings; more is a jump
WARN = DiagnosticStatus.WARN
ERROR = DiagnosticStatus.ERROR
Fault = tuple[bytes, str]


class ManagedNode(LifecycleNode, ABC):
    """A subclass says what to build, to start, and to do on each tick."""

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(name, **options)
        self.settings = declare_settings(self)
        self.lock = threading.RLock()  # held while the pipeline or the gallery is used
        self.configured = False
        self.active = False
        self.failure = ""
        self.built = ExitStack()
        self.started = ExitStack()
        self._showing = False
        # rclpy answers a transition that is not possible now by raising in the executor, which ends
        # the node.
        self._change_state = self._service_change_state.callback
        self._service_change_state.callback = self._on_change_state
        self._reading = (False, 0.0)
        self._steady = 0.0
        self._ticks = 0
        self._faults: set[str] = set()
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.add_on_set_parameters_callback(self._on_parameters)
        self.create_timer(TICK, self._on_tick, clock=Clock(clock_type=ClockType.STEADY_TIME))

    @abstractmethod
    def build(self) -> None:
        """Configures, and puts how to undo that on `built`."""

    @abstractmethod
    def start(self) -> None:
        """Activates, and puts how to undo that on `started`."""

    def check(self, settings: Settings) -> None:
        """Refuses settings that this kind of node would ignore."""

    @abstractmethod
    def apply_settings(self) -> None:
        """Passes on live settings that have changed."""

    @abstractmethod
    def tick(self) -> None:
        """Called several times a second once configured, whether or not messages arrive."""

    @abstractmethod
    def health(self) -> tuple[list[Fault], dict[str, object]]:
        """Faults and figures for the diagnostics."""

    def autostart(self) -> None:
        """Configures and activates, unless a lifecycle manager is to."""
        if self.settings.autostart:
            self.trigger_configure()
            if self.configured:
                self.trigger_activate()
            if not self.active:
                self.on_shutdown(None)
                raise InputError(self.failure)

    def show_settings(self, values: dict[str, Any]) -> None:
        """Makes parameters show values that nobody has set, such as a gallery file's expiry."""
        self._showing = True
        self.set_parameters([Parameter(key, value=value) for key, value in values.items()])
        self._showing = False

    def steady(self) -> float:
        """Seconds on a clock that never jumps, and that pauses with simulated time."""
        simulated = self.get_clock().ros_time_is_active
        before = self._reading
        self._reading = (
            simulated,
            self.get_clock().now().nanoseconds / 1e9 if simulated else time.monotonic(),
        )
        step = self._reading[1] - before[1]
        if (
            before[0] == simulated
            and before[1]
            and step > 0
            and not (simulated and step > LONGEST_TICK)
        ):
            self._steady += step
        return self._steady

    def _on_change_state(self, request: Any, response: Any) -> Any:
        label = request.transition.label
        possible = {row[0]: row[1] for row in self._state_machine.available_transitions}
        if label in possible.values() if label else request.transition.id in possible:
            response = self._change_state(request, response)
            if not response.success:
                self.get_logger().error(self.failure)
        else:
            self.get_logger().warning(
                f"refused the transition {label[:40] or request.transition.id!r}: the node is "
                f"{self._state_machine.current_state[1]}, "
                f"and can take {', '.join(possible.values()) or 'none'}"
            )
        return response

    def _attempt(self, step: Callable[[], None], undo: ExitStack) -> bool:
        try:
            step()
        except Exception as error:  # rclpy would hide the cause
            undo.close()
            self.failure = (
                str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
            )
            return False
        self.failure = ""
        return True

    def on_configure(self, state: object) -> TransitionCallbackReturn:
        self.configured = self._attempt(self.build, self.built)
        return (
            TransitionCallbackReturn.SUCCESS
            if self.configured
            else TransitionCallbackReturn.FAILURE
        )

    def on_activate(self, state: object) -> TransitionCallbackReturn:
        self.active = self._attempt(self.start, self.started)
        return TransitionCallbackReturn.SUCCESS if self.active else TransitionCallbackReturn.FAILURE

    def on_deactivate(self, state: object) -> TransitionCallbackReturn:
        self.active = False
        self.started.close()
        return TransitionCallbackReturn.SUCCESS

    def on_cleanup(self, state: object) -> TransitionCallbackReturn:
        self.configured = False
        self.built.close()
        return TransitionCallbackReturn.SUCCESS

    def on_shutdown(self, state: object) -> TransitionCallbackReturn:
        self.on_deactivate(state)
        return self.on_cleanup(state)

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        if self._showing:
            return SetParametersResult(successful=True)
        try:
            settings = self.settings.updated(
                {p.name: p.value for p in parameters if p.name in SPECS}
            )
            self.check(settings)
            if self.configured:
                self.settings.check_live(settings)
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        with self.lock:
            self.settings = settings
            if self.configured:
                self.apply_settings()
        return SetParametersResult(successful=True)

    def _on_tick(self) -> None:
        if self.configured:
            self.tick()
        self._ticks += 1
        if self._ticks % round(1 / TICK) == 0:
            self._report()

    def _report(self) -> None:
        faults, values = (
            self.health()
            if self.active
            else ([(ERROR, self.failure) if self.failure else (WARN, "not active")], {})
        )
        for level, text in faults:
            if text not in self._faults and level == ERROR:
                self.get_logger().error(text)
            elif text not in self._faults:
                self.get_logger().warning(text)
        self._faults = {text for _, text in faults}
        status = DiagnosticStatus(
            level=max((level for level, _ in faults), default=DiagnosticStatus.OK),
            name=self.get_fully_qualified_name().lstrip("/"),
            message="; ".join(text for _, text in faults) or "ok",
            hardware_id=self.settings.camera.name,
            values=[
                KeyValue(key=key, value=f"{v:.1f}" if isinstance(v, float) else str(v))
                for key, v in values.items()
            ],
        )
        message = DiagnosticArray(status=[status])
        message.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(message)
