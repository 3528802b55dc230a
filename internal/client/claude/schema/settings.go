package schema

// The settings that Claude Code 2.1.358 refuses a whole file for, by the type that it wants. They were found by giving
// each published setting a value of every type. A wrong value of any other setting costs only that setting.
const (
	texts = `$schema advisorModel agent apiKeyHelper attribution.commit attribution.pr attributionProject
		autoMemoryDirectory awsAuthRefresh awsCredentialExport claudeMd customHeadersHelper downloadsMirrorUrl
		fileSuggestion.command gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle
		plansDirectory pluginTrustMessage prUrlTemplate processWrapper proxyAuthHelper remote.defaultEnvironmentId
		requiredMaximumVersion requiredMinimumVersion statusLine.command timeFormat timeZone`
	switches = `agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp
		allowNestedModelAccessUnderForceLogin alwaysThinkingEnabled attribution.sessionUrl autoCompactEnabled
		autoDreamEnabled autoMemoryEnabled autoMode.classifyAllShell autoScrollEnabled bashEditDiffEnabled
		disableAllHooks disableReplyCheck emojiCompletionEnabled fastMode forceRemoteSettingsRefresh idleCompaction
		includeCoAuthoredBy includeGitInstructions inputNeededNotifEnabled
		permissions.blockReadsOutsideWorkingDirectories permissions.blockWritesOutsideWorkingDirectories
		permissions.denyInsteadOfPrompting permissions.webFetchAllowRulesSkipAsk precomputeCompactionEnabled
		prefersReducedMotion promptSuggestionEnabled respectGitignore respondToBashCommands sandbox.allowAppleEvents
		sandbox.allowManagedExcludedCommandsOnly sandbox.allowNestedUserNamespaces sandbox.allowNewRepositories
		sandbox.allowUnsandboxedCommands sandbox.autoAllowBashIfSandboxed sandbox.enableWeakerNestedSandbox
		sandbox.enableWeakerNetworkIsolation sandbox.enabled sandbox.failIfUnavailable showClearContextOnPlanAccept
		showMessageTimestamps showThinkingSummaries showTurnDuration spinnerTipsEnabled
		statusLine.hideVimModeIndicator switchModelsOnFlag syntaxHighlightingDisabled terminalProgressBarEnabled
		terminalTitleFromRename todoFeatureEnabled verbose voice.autoSubmit voice.enabled voiceEnabled
		wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled wslInheritsWindowsSettings`
	switchesOrNull = `allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly autoContinueAtUsageLimit
		autoUploadSessions channelsEnabled disableAgentView disableArtifact disableBundledSkills
		disableClaudeAiConnectors disableCommandPluginSources disableRemoteControl disableSideloadFlags
		disableSkillShellExecution disableWindowsBashCommandSplit disableWorkflows enableAllProjectMcpServers
		enableArtifact enableWorkflows enforceAvailableModels fastModePerSessionOptIn fileCheckpointingEnabled
		isolatePeerMachines remoteControlAtStartup skipAutoPermissionPrompt skipDangerousModePermissionPrompt
		skipWebFetchPreflight syncClaudeAiPlugins syncClaudeAiSkills useAutoModeDuringPlan`
	wholeNumbers = `cleanupPeriodDays desktopSessionCleanupPeriodDays skillListingMaxDescChars`
	numbers      = `feedbackSurveyRate skillListingBudgetFraction statusLine.padding`
	objects      = `autoMode enabledPlugins env fileSuggestion hooks modelOverrides permissions pluginConfigs remote sandbox
		sandbox.credentials sandbox.filesystem sandbox.ignoreViolations sandbox.network sandbox.ripgrep skillOverrides
		spinnerVerbs statusLine voice worktree`
	textLists = `allowedHttpHookUrls autoMode.allow autoMode.environment autoMode.hard_deny autoMode.soft_deny availableModels
		claudeMdExcludes companyAnnouncements fallbackModel httpHookAllowedEnvVars permissions.additionalDirectories
		pluginSuggestionMarketplaces sandbox.excludedCommands spinnerVerbs.verbs worktree.sparsePaths
		worktree.symlinkDirectories`
	lists        = `allowedChannelPlugins permissions.allow permissions.ask permissions.deny sshConfigs`
	textsOrLists = `disabledMcpjsonServers enabledMcpjsonServers forceLoginOrgUUID`
	listsOrNull  = `allowedMarketplaces blockedMarketplaces strictKnownMarketplaces`
)

// choicesOf gives the words that a setting may have, if it is one of a list.
func choicesOf(setting string) string {
	switch setting {
	case "autoUpdatesChannel":
		return "latest stable rc"
	case "daemonColdStart":
		return "transient ask"
	case "defaultShell":
		return "bash powershell"
	case "defaultView":
		return "chat transcript"
	case "fileSuggestion.type":
		return "command"
	case "managedSourcesBehavior":
		return "first-wins merge"
	case "parentSettingsBehavior":
		return "first-wins merge"
	case "permissions.defaultMode":
		return "acceptEdits auto bypassPermissions default dontAsk plan manual"
	case "permissions.disableAutoMode":
		return "disable"
	case "permissions.disableBypassPermissionsMode":
		return "disable"
	case "spinnerVerbs.mode":
		return "append replace"
	case "statusLine.type":
		return "command"
	case "tui":
		return "default fullscreen"
	case "voice.mode":
		return "hold tap"
	case "workflowSizeGuideline":
		return "unrestricted small medium large"
	case "worktree.baseRef":
		return "fresh head"
	}
	return ""
}
